"""All that is compiled into a kernel: the functions that it calls, and the constants that they read."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

# Every kernel and subkernel, with its options for Numba.
OPTIONS: dict[FunctionType, dict[str, Any]] = {}
# Every intrinsic, with the module in this folder that builds its machine code under the same name.
INTRINSICS: dict[Callable[..., Any], str] = {}


class CallGraph(NamedTuple):
    fingerprint: str  # changes with any edit that could change the machine code, and with no other
    functions: list[FunctionType]

    @property
    def bytecodes(self) -> int:
        return sum(len(function.__code__.co_code) // 2 for function in self.functions)


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def globals_read(function: FunctionType) -> dict[str, Any]:
    """Return the globals that a function may read, by their names."""
    names = (name for code in _with_nested(function.__code__) for name in code.co_names)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def values_read(function: FunctionType) -> list[Any]:
    """Return those globals, and what it may read from its closure or through our modules' names."""
    values = [*globals_read(function).values(), *(cell.cell_contents for cell in function.__closure__ or ())]
    modules = [value for value in values if isinstance(value, ModuleType) and _is_ours(value.__name__)]
    names = [name for code in _with_nested(function.__code__) for name in code.co_names]
    return values + [vars(module).get(name) for module in modules for name in names]


def _is_ours(module: str) -> bool:
    return module.startswith("strclust")


def _spelt(value: Any) -> str:
    """Return a text that is the same in every process for the same constant."""
    match value:
        case np.ndarray():
            return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        case CodeType():
            return _spelt((value.co_code, value.co_consts, value.co_names, value.co_exceptiontable))
        case tuple() | list():
            return f"{getattr(value, '_fields', '')}({','.join(map(_spelt, value))})"
        case set() | frozenset():
            return str(sorted(map(_spelt, value)))
        case dict():
            return _spelt(list(value.items()))
        case type() | ModuleType():
            return f"{value.__name__}{getattr(value, '_fields', '')}"
        case int() | float() | complex() | str() | bytes() | np.generic() | np.dtype() | None:
            return repr(value)
    return getattr(value, "__name__", type(value).__name__)


def _layout(argument: Any) -> list[Any]:
    """Return the named tuples' classes. Numba knows them by name, and would miss a new order of fields."""
    if not isinstance(argument, tuple):
        return []
    own = [type(argument)] if hasattr(argument, "_fields") else []
    return own + [kind for part in argument for kind in _layout(part)]


def call_graph(kernel: FunctionType, arguments: tuple[Any, ...] = ()) -> CallGraph:
    """Follow a kernel's calls through all files. Comments, line numbers and its neighbours do not count."""
    functions, parts = [kernel], [sorted(set(map(_spelt, _layout(arguments))))]
    builders: set[str] = set()
    for function in functions:
        values = values_read(function)
        own = (function.__module__, function.__code__, function.__defaults__, OPTIONS[function], values)
        parts.append([_spelt(own)])
        for value in filter(callable, values):
            callee = getattr(value, "__wrapped__", value)
            if callee in OPTIONS:
                if callee not in functions:
                    functions.append(callee)
            elif callee in INTRINSICS:
                builders.add(INTRINSICS[callee])
    parts += [[Path(__file__).with_name(f"{name}.py").read_text("utf-8")] for name in sorted(builders)]
    return CallGraph(hashlib.sha256(repr(parts).encode()).hexdigest()[:24], functions)

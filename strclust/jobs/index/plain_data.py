"""Turn a fitted model into JSON and arrays, and back. Nothing but our own plain classes is ever built."""

import dataclasses
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_OUR_PACKAGES = ("strclust.fields.", "strclust.matching.")


def flattened(value: Any, arrays: list[NDArray[Any]]) -> Any:
    """Return what JSON can hold of a value. Its arrays are appended to `arrays`.

    >>> flattened({"rates": (1, np.zeros(2))}, arrays := []), len(arrays)
    ({'dict': [['rates', {'tuple': [1, {'array': 0}]}]]}, 1)
    """
    match value:
        case np.ndarray():
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case Mapping():
            return {"dict": [[flattened(part, arrays) for part in item] for item in value.items()]}
    kind = type(value)
    if kind in (tuple, list, frozenset):
        return {kind.__name__: [flattened(item, arrays) for item in value]}
    own = {name: flattened(getattr(value, name), arrays) for name in _members(kind)}
    return {"class": [kind.__module__, kind.__name__, own]}


def rebuilt(flat: Any, arrays: list[NDArray[Any]]) -> Any:
    """Undo `flattened`."""
    match flat:
        case {"array": place}:
            return arrays[place]
        case {"dict": items}:
            return {rebuilt(key, arrays): rebuilt(value, arrays) for key, value in items}
        case {"tuple": items}:
            return tuple(rebuilt(item, arrays) for item in items)
        case {"list": items}:
            return [rebuilt(item, arrays) for item in items]
        case {"frozenset": items}:
            return frozenset(rebuilt(item, arrays) for item in items)
        case {"class": [module, name, own]}:
            kind = vars(sys.modules[module])[name]
            return kind(**{member: rebuilt(own[member], arrays) for member in _members(kind)})
    return flat


def _members(kind: Any) -> list[str]:
    if isinstance(kind, type) and kind.__module__.startswith(_OUR_PACKAGES):
        if dataclasses.is_dataclass(kind):
            return [field.name for field in dataclasses.fields(kind) if field.init]
        if issubclass(kind, tuple):
            return list(vars(kind)["_fields"])
    raise TypeError(f"{kind} is not plain data")

"""Kernels are compiled once, again after any edit, and also where nothing can be saved."""

import importlib
import sys

import numba
import pytest

from strclust.runtime.cache import fingerprint

CALLER = """
from strclust.runtime.jit import kernel
from strclust_probe_callee import scale

@kernel
def run(x):
    return scale(x)
"""
CALLEE = """
import numpy as np
from strclust.runtime.jit import subkernel

FACTOR, TABLE = 2, np.array([0])

@subkernel
def scale(x):
    return FACTOR * x + TABLE[0] + 0
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a kernel afresh, as a new process would, with this source for the function that it calls."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def forget():
        for name in ("strclust_probe_caller", "strclust_probe_callee"):
            sys.modules.pop(name, None)

    def load(callee=CALLEE, caller=CALLER):
        forget()
        (tmp_path / "strclust_probe_caller.py").write_text(caller)
        (tmp_path / "strclust_probe_callee.py").write_text(callee)
        importlib.invalidate_caches()
        return importlib.import_module("strclust_probe_caller").run

    yield load
    forget()


def test_a_second_process_loads_what_the_first_compiled(load):
    first, second = load(), load()
    assert first(5) == second(5) == 10
    assert not first.stats.cache_hits
    assert second.stats.cache_hits


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [("= 2", "= 3", 15), ("array([0])", "array([1])", 11), ("* x", "+ x", 7), ("+ 0", "+ 4", 14)],
    ids=["constant", "array", "code", "literal"],
)
def test_an_edit_in_another_file_is_noticed(load, old, new, answer):
    assert load()(5) == 10
    assert load(CALLEE.replace(old, new))(5) == answer


def test_an_edit_is_noticed_through_a_modules_name(load):
    caller = CALLER.replace(
        "from strclust_probe_callee import scale", "import strclust_probe_callee as other"
    )
    caller = caller.replace("scale(x)", "other.scale(x)")
    assert load(CALLEE, caller)(5) == 10
    assert load(CALLEE.replace("= 2", "= 3"), caller)(5) == 15


def test_a_kernel_outside_the_package_counts_its_neighbours():
    def module(factor):
        scope = {"__name__": "elsewhere"}
        exec(f"def scale(x): return {factor} * x\ndef run(x): return scale(x)", scope)
        return scope["run"]

    assert fingerprint(module(2)) == fingerprint(module(2)) != fingerprint(module(3))


def test_a_cache_that_names_a_class_of_an_earlier_release_is_replaced(load):
    earlier = CALLEE.replace("FACTOR * x", "FACTOR * x[0]")
    run = load(earlier + "from collections import namedtuple\nOld = namedtuple('Old', 'x')")
    assert run(sys.modules["strclust_probe_callee"].Old(5)) == 10
    first, second = load(), load()
    assert first(5) == second(5) == 10
    assert second.stats.cache_hits


def test_an_inner_function_counts_by_its_code_and_not_its_address(load):
    inner = CALLEE.replace("return FACTOR * x", "return (lambda y: FACTOR * y)(x)")
    kernels = [load(source) for source in (inner, inner, inner.replace("FACTOR * y", "FACTOR + y"))]
    first, again, edited = (fingerprint(kernel.py_func) for kernel in kernels)
    assert first == again != edited


def test_a_comment_changes_no_fingerprint(load):
    assert fingerprint(load().py_func) == fingerprint(load("# A remark.\n" + CALLEE).py_func)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_off_cache_file_is_replaced(load, tmp_path, pattern, kept):
    load()(5)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert load()(5) == 10
    again = load()
    assert again(5) == 10
    assert again.stats.cache_hits


def test_kernels_run_where_no_folder_is_writable(load, tmp_path, monkeypatch):
    # A file in a folder's place stops root too, which permissions would not.
    (tmp_path / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "__pycache__"))
    first, second = load(), load()
    assert first(5) == second(5) == 10
    assert not second.stats.cache_hits

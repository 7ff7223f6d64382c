"""Kernels are compiled once, again after any edit, and also where nothing can be saved."""

import errno
import importlib
import os
import sys

import numba
import pytest

from strclust.runtime.kernels import cache
from strclust.runtime.kernels.call_graph import call_graph

CALLER = """
from strclust.runtime.jit import kernel
from strclust_probe_callee import scale

@kernel(interpretable=False)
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


def was_loaded(run):
    return bool(run.kernel.compiled().stats.cache_hits)


def fingerprint(run):
    return call_graph(run.__wrapped__).fingerprint


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a kernel afresh, as a new process would, with this source for the function that it calls."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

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
    assert not was_loaded(first)
    assert was_loaded(second)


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


def test_an_edit_to_a_neighbour_compiles_nothing(load):
    load()(5)
    neighbour = "# A remark.\nOTHER = 1\ndef other(): return OTHER\n"
    again = load(neighbour + CALLEE, neighbour + CALLER)
    assert again(5) == 10
    assert was_loaded(again)


def test_a_callees_options_count(load):
    assert fingerprint(load()) != fingerprint(load(CALLEE.replace("@subkernel", "@subkernel(fastmath=True)")))


def test_a_new_order_of_a_tuples_fields_is_noticed(load):
    def answer(fields):
        source = f"from collections import namedtuple\nPoint = namedtuple('Point', '{fields}')"
        run = load(CALLEE.replace("FACTOR * x", "FACTOR * x.a") + source)
        return run(sys.modules["strclust_probe_callee"].Point(a=5, b=1))

    assert answer("a b") == answer("b a") == 10


def test_an_inner_function_counts_by_its_code_and_not_its_address(load):
    inner = CALLEE.replace("return FACTOR * x", "return (lambda y: FACTOR * y)(x)")
    edited = inner.replace("FACTOR * y", "FACTOR + y")
    assert fingerprint(load(inner)) == fingerprint(load(inner)) != fingerprint(load(edited))


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_off_cache_file_is_replaced(load, tmp_path, pattern, kept):
    load()(5)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert load()(5) == 10
    again = load()
    assert again(5) == 10
    assert was_loaded(again)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_full_disk_stops_nothing_and_leaves_nothing_broken(load, tmp_path, monkeypatch, suffix):
    def replace(draft, path, replace=os.replace):
        if str(path).endswith(suffix):
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    with monkeypatch.context() as full:
        full.setattr(os, "replace", replace)
        assert load()(5) == 10
    assert not list(tmp_path.rglob("*.tmp*"))
    first, second = load(), load()
    assert first(5) == second(5) == 10
    assert was_loaded(second)


def test_code_is_loaded_from_a_folder_that_cannot_be_written(load, monkeypatch):
    def refuse(_):
        raise PermissionError

    load()(5)
    monkeypatch.setattr(cache.Folder, "ensure_cache_path", refuse)
    again = load()
    assert again(5) == 10
    assert was_loaded(again)
    assert again(0.5) == 1


def test_kernels_run_where_no_folder_is_writable(load, tmp_path):
    (tmp_path / "cache").touch()  # A file in a folder's place stops root too, which permissions would not.
    first, second = load(), load()
    assert first(5) == second(5) == 10
    assert not was_loaded(second)


def test_an_old_version_is_cleared_away_and_a_recent_one_kept(load, tmp_path, pytestconfig):
    if pytestconfig.getoption("--check-kernels"):
        pytest.skip("That option compiles kernels by another way, which clears nothing.")

    def versions():
        return set(tmp_path.glob("cache/strclust/*/*"))

    load()(5)
    (old,) = versions()
    os.utime(old, (0, 0))
    for factor in "34":
        load(CALLEE.replace("2", factor))(5)
    assert len(versions()) == 2
    assert old not in versions()


def test_other_users_of_numba_keep_their_own_cache(load):
    load()(5)
    assert not numba.config.CACHE_LOCATOR_CLASSES

"""The index file: a zip archive of JSON, Parquet and NumPy arrays. docs/saved.md describes the format."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.errors import StrclustError
from strclust.jobs.index.plain_data import flattened, rebuilt
from strclust.matching import Marks, Settings
from strclust.matching.saved.postings import HALF, LOW_HALF
from strclust.matching.saved.saved_list import Learned, SavedList, fit_anew
from strclust.runtime import memory, progress
from strclust.runtime.threads import both
from strclust.tables import Source, Table
from strclust.tables.atomic import AnyPath, as_path, atomic_write
from strclust.tables.loading import check_exists
from strclust.version import __version__

FORMAT, VERSION = "strclust index", 1
_SETTINGS = ("columns", "ignore", "kinds", "threshold", "within", "distinct", "known")
_MEMORY_A_BYTE = 5
_DAMAGE = (
    zipfile.BadZipFile,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    NotImplementedError,
    pl.exceptions.PolarsError,
)


class Revision(NamedTuple):
    """Random names of an index through all its life, and of one state of it."""

    lineage: str
    state: str
    added_rows: int = 0  # since it was made


@cache
def _matcher_digest() -> str:
    """A stored model holds only for the very code and word lists that made it."""
    digest, root = hashlib.sha256(), Path(__file__).parents[2]
    for part in ("fields", "matching", "arrays", "metrics", "phonetic"):
        for file in sorted((root / part).rglob("*.*")):
            if "__pycache__" not in file.parts:
                digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def write_index(path: AnyPath, saved: SavedList, revision: Revision) -> None:
    settings, marks, arrays = asdict(saved.settings), saved.marks, list[NDArray[Any]]()
    header = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        **revision._asdict(),
        "last_cluster_id": saved.last_id,
        "settings": {name: settings[name] for name in _SETTINGS},
        "compared": saved.compared,
        "matcher_digest": _matcher_digest(),
    }
    keys = saved.fit.postings.keys
    keyless = replace(saved.fit, postings=replace(saved.fit.postings, keys=keys[:0]))
    # Steps between sorted keys are small numbers, which pack well.
    steps = np.diff((keys >> HALF).astype(np.uint32), prepend=np.uint32(0))
    tables = {
        "rows": saved.cells,
        "clusters": pl.DataFrame({"cluster_id": saved.ids}),
        "marks": pl.DataFrame({"left_row": marks.left, "right_row": marks.right, "same": marks.same}),
        "fit/keys": pl.DataFrame({"step": steps, "row": (keys & LOW_HALF).astype(np.uint32)}),
    }
    with progress.task(f"Saving {path}"), atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("index.json", json.dumps(header, indent=1))
        archive.writestr("fit/model.json", json.dumps(flattened(keyless, arrays)))
        for name, frame in tables.items():
            frame.write_parquet(packed := io.BytesIO(), compression_level=1)
            archive.writestr(f"{name}.parquet", packed.getbuffer())
        np.savez(packed := io.BytesIO(), *arrays)
        archive.writestr("fit/arrays.npz", packed.getbuffer())


def read_index(path: AnyPath) -> tuple[SavedList, Revision]:
    with _opened(path) as (archive, header):
        memory.require(
            _MEMORY_A_BYTE * as_path(path).stat().st_size, f"Loading {path}", "Use a larger machine."
        )
        is_current = header["matcher_digest"] == _matcher_digest()
        cells, fit = both(
            lambda: _table(archive, "rows").rechunk(), lambda: _fit(archive) if is_current else None
        )
        ids = _table(archive, "clusters")["cluster_id"].to_numpy()
        marks = Marks(*(column.to_numpy() for column in _table(archive, "marks")))
        stored: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in header["settings"].items()
        }
        settings = Settings(**stored)
        compared, last_id = dict(header["compared"]), int(header["last_cluster_id"])
        revision = Revision._make(header[name] for name in Revision._fields)
    if fit is None:
        progress.note(
            f"{path} was saved by another release, so its model is fitted again. Every row keeps its id. "
            "Save it, or match with --add, to spare this next time."
        )
        fit = fit_anew(cells, settings, marks, compared)
    return SavedList(cells, ids, last_id, settings, marks, fit), revision


def as_result(path: AnyPath) -> Table:
    """Return an index's rows as a result of `dedupe`, whose ids a later run can keep."""
    with _opened(path) as (archive, header):
        rows = _table(archive, "rows").hstack(_table(archive, "clusters"))
        return Table.of(rows.with_columns(last_cluster_id=header["last_cluster_id"]), Source(os.fspath(path)))


def revision_of(path: AnyPath) -> Revision | None:
    """Return the revision in a file, if it is a sound index."""
    try:
        with _opened(path) as (_, header):
            return Revision._make(header[name] for name in Revision._fields)
    except StrclustError:
        return None


@contextmanager
def _opened(path: AnyPath) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    file = as_path(path)
    check_exists(str(path))
    try:
        with zipfile.ZipFile(file) as archive:
            header = json.loads(archive.read("index.json"))
            if header["format"] != FORMAT:
                raise ValueError(header["format"])
            if header["version"] > VERSION:
                raise StrclustError(
                    f"{path} was saved by a newer strclust ({header['written_by']}). Upgrade to open it."
                )
            yield archive, header
    except StrclustError:
        raise
    except OSError as error:
        raise StrclustError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _DAMAGE:
        raise StrclustError(
            f"{path} is not a saved index, or is damaged. Restore a copy, or make one with dedupe --save."
        ) from None


def _table(archive: zipfile.ZipFile, name: str) -> pl.DataFrame:
    return pl.read_parquet(archive.read(f"{name}.parquet"))


def _fit(archive: zipfile.ZipFile) -> Learned:
    with np.load(io.BytesIO(archive.read("fit/arrays.npz")), allow_pickle=False) as packed:
        arrays = [packed[f"arr_{at}"] for at in range(len(packed))]
    fit: Learned = rebuilt(json.loads(archive.read("fit/model.json")), arrays)
    postings = _table(archive, "fit/keys")
    keys = np.cumsum(postings["step"].to_numpy(), dtype=np.uint64)
    keys <<= HALF
    keys |= postings["row"].to_numpy()
    return replace(fit, postings=replace(fit.postings, keys=keys))

"""A saved list, against which new rows are matched, and which they may join."""

import os
import threading
from collections.abc import Mapping, Sized
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import polars as pl

from strclust.engine.interface import Input
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame
from strclust.errors import StrclustError
from strclust.fields.inference.schema import draw_sample
from strclust.jobs.choices import content_names
from strclust.jobs.index.archive import Revision, read_index, revision_of, write_index
from strclust.jobs.index.assignments import Assignments
from strclust.jobs.index.lines import added_lines, matched_lines
from strclust.jobs.job import Job, engine_for, read
from strclust.jobs.results.summary import announced
from strclust.jobs.stable_ids.previous import count_overlaps, hand_on, list_changes
from strclust.matching import RecognisedColumn
from strclust.matching.saved.adding import append
from strclust.matching.saved.lining_up import Continuation, line_up
from strclust.matching.saved.saved_list import SavedList
from strclust.matching.settings import check_top
from strclust.runtime.forks import check_polars
from strclust.runtime.threads import limited_to
from strclust.tables import Reading, check_outputs
from strclust.tables.atomic import AnyPath, as_path
from strclust.tables.locking import locked
from strclust.tables.source import counted


def load(path: AnyPath) -> Index:
    """Open a file that `dedupe(...).save(path)` or `strclust dedupe --save` wrote."""
    check_polars()
    saved, revision = read_index(path)
    return Index(saved, revision, as_path(path).resolve())


class Index:
    """A list's rows with their `cluster_id`s, and the model fitted to it. Threads may share one."""

    def __init__(
        self, saved: SavedList, revision: Revision | None = None, path: AnyPath | None = None
    ) -> None:
        self._saved, self._path = saved, path
        self._revision = revision or Revision(_random_name(), _random_name())
        self._past = {self._revision.state}  # the states that it has been in, and so may replace in a file
        self._changing = threading.Lock()

    def __len__(self) -> int:
        return len(self._saved.ids)

    @property
    def columns(self) -> tuple[RecognisedColumn, ...]:
        """What each saved column was taken for."""
        return self._saved.schema.columns

    @property
    def table(self) -> pl.DataFrame:
        """The saved rows as text, with their `cluster_id`. A `match_row` is a position in it."""
        saved = self._saved
        return saved.cells.with_columns(cluster_id=saved.ids)

    def match(
        self,
        table: Any,
        *,
        top: int | None = None,
        threshold: float | None = None,
        summary: AnyPath | None = None,
        spark: Any = None,
        jobs: int | None = None,
        quiet: bool = True,
        **reading: Any,
    ) -> Assignments:
        """Say who each row is among the saved ones. `table` is as for `dedupe`, or one record as a dict.

        With `top`, the result lists so many clusters for each row, whatever the threshold.
        """
        check_top(top)
        with limited_to(jobs):
            saved = self._saved
            job, continuation = self._start(saved, table, spark, reading, summary, threshold)
            (listing,), saved = job.listings, saved.read_as(continuation.schema)
            # Executors open the file themselves, since an index is too large to send with each task.
            source = saved if listing.layout.whole is not None else self._as_filed()
            work = partial(_match_shard, source, continuation, listing.layout, job.settings.threshold, top)
            result = Assignments(job, saved, continuation, listing.rows.map(work).keep())
            if summary is not None:
                result.write_summary(summary)
        return announced(result, quiet)

    def add(
        self,
        table: Any,
        *,
        summary: AnyPath | None = None,
        spark: Any = None,
        jobs: int | None = None,
        quiet: bool = True,
        **reading: Any,
    ) -> Assignments:
        """Let rows join the index. Newcomers get ids that were never given. `save` makes it last."""
        with self._changing, limited_to(jobs):
            job, continuation = self._start(self._saved, table, spark, reading, summary)
            (listing,), before = job.listings, self._saved.read_as(continuation.schema)
            grown, joined = append(before, continuation.cells(listing.layout.text(listing.rows.collect())))

            overlaps = count_overlaps(joined.labels, grown.ids[joined.rows], joined.rows.astype(np.uint64))
            ids = hand_on(overlaps, int(joined.labels.max(initial=-1)) + 1, before.last_id)
            grown.ids[joined.rows] = ids[joined.labels]
            grown = replace(grown, last_id=max(before.last_id, int(ids.max(initial=0))))

            answers = added_lines(grown.ids[len(before.ids) :], joined)
            lines = listing.rows.grid.scatter(answers, "row", listing.home)
            result = Assignments(job, grown, continuation, lines, list_changes(overlaps, ids), before.last_id)
            if summary is not None:
                result.write_summary(summary)
            added = self._revision.added_rows + listing.size
            self._saved, self._revision = (
                grown,
                self._revision._replace(state=_random_name(), added_rows=added),
            )
            self._past.add(self._revision.state)
        return announced(result, quiet)

    def save(self, path: AnyPath) -> None:
        """Write the index, whole or not at all, unless that would lose rows that another has added."""
        check_polars()
        check_outputs([path])
        with self._changing, locked(path):
            found = revision_of(path)
            if found and found.lineage == self._revision.lineage and found.state not in self._past:
                raise StrclustError(
                    f"Another program has added rows to {path} since it was loaded, and they would be lost. "
                    "Load it again and add yours to that, or save under another name."
                )
            if found and found.lineage != self._revision.lineage and found.added_rows:
                raise StrclustError(
                    f"{path} holds {counted(found.added_rows, 'added row')}, whose ids would be lost. "
                    f"To keep them, give --previous {path} and save under another name. Or else delete it."
                )
            write_index(path, self._saved, self._revision)
            self._path = as_path(path).resolve()

    def __repr__(self) -> str:
        ids = self._saved.ids
        return f"An index of {counted(len(ids), 'row')} in {counted(len(np.unique(ids)), 'cluster')}."

    def _start(
        self,
        saved: SavedList,
        table: Any,
        spark: Any,
        reading: dict[str, Any],
        summary: AnyPath | None,
        threshold: float | None = None,
    ) -> tuple[Job, Continuation]:
        settings = saved.settings if threshold is None else replace(saved.settings, threshold=threshold)
        table, engine = _as_table(table, saved), engine_for(spark, [table])
        (listing,) = read(engine, [Input(table, Reading.from_keywords(reading))])
        job = Job(engine, (listing,), settings, index=self._path)
        job.check_outputs(summary)
        return job, line_up(saved, content_names(listing.layout.empty), _sample(listing), listing.size)

    def _as_filed(self) -> tuple[str, Revision]:
        if self._path is None or revision_of(self._path) != self._revision:
            raise StrclustError(
                "Spark reads an index from its file. Save it first, where the executors can see it."
            )
        return os.fspath(self._path), self._revision


def _random_name() -> str:
    return os.urandom(8).hex()


def _as_table(data: Any, saved: SavedList) -> Any:
    """Make a list of one record: a dict of cells and not of columns, or a row of a pandas frame."""
    if hasattr(type(data), "iloc") and data.ndim == 1 and data.index.isin(saved.cells.columns).any():
        data = data.to_dict()
    cells = data.values() if isinstance(data, Mapping) else [[]]
    return (
        [data]
        if all(isinstance(cell, str | bytes) or not isinstance(cell, Sized) for cell in cells)
        else data
    )


def _sample(listing: Listing) -> Frame:
    whole = listing.layout.whole
    return listing.sample(draw_sample) if whole is None else whole.text


@lru_cache(maxsize=1)
def _filed(path: str, revision: Revision) -> SavedList:
    saved, found = read_index(path)
    if found != revision:
        raise StrclustError(f"{path} was changed while Spark was matching against it. Run this again.")
    return saved


def _match_shard(
    source: SavedList | tuple[str, Revision],
    continuation: Continuation,
    layout: Layout,
    threshold: float,
    top: int | None,
    rows: Frame,
) -> Frame:
    saved = source if isinstance(source, SavedList) else _filed(*source).read_as(continuation.schema)
    hits = saved.hits(continuation.cells(layout.text(rows)))
    return matched_lines(hits, saved.ids, rows["row"].to_numpy(), threshold, top)

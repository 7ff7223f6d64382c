"""`dedupe`: the whole job on one table."""

from functools import partial
from typing import Any

from strclust.engine.interface import Input
from strclust.engine.listing import Output
from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names, settings_for
from strclust.jobs.content import key_columns
from strclust.jobs.job import Job, engine_for, read
from strclust.jobs.results.duplicates import Duplicates, Outcome
from strclust.jobs.results.summary import announced
from strclust.jobs.review import finding as reviewing
from strclust.jobs.stable_ids.keeping import check_earlier, keep_ids
from strclust.jobs.survivorship import stage as merging
from strclust.matching.sharded.dedupe import cluster_rows
from strclust.runtime import memory
from strclust.runtime.threads import limited_to
from strclust.tables import Reading, Table, check_format
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import check_exists, paths_of


def dedupe(
    table: Any,
    *,
    columns: Names = None,
    ignore: Names = None,
    kind: Kinds = None,
    threshold: float = 0.5,
    within: Names = None,
    distinct: Names = None,
    households: bool = False,
    merge: bool = False,
    prefer: str | None = None,
    review: AnyPath | None = None,
    ask: bool = True,
    previous: Any = None,
    id: str | None = None,
    changes: AnyPath | None = None,
    report: AnyPath | None = None,
    summary: AnyPath | None = None,
    save: AnyPath | None = None,
    spark: Any = None,
    jobs: int | None = None,
    quiet: bool = True,
    **reading: Any,
) -> Duplicates:
    """Find the duplicates in a path, a list of `Path`s, a frame, a list of dicts or a list of strings.

    The keywords mirror the options of `strclust dedupe`, and none is needed. `reading` takes `encoding`,
    `delimiter`, `no_header`, `header_line` and `sheet`. Without `ask`, the `review` file is only read.
    `previous` is an earlier result, or its table. A Spark frame is worked on in its own session, and
    `spark` names a session or a master for any other table.

    >>> people = [
    ...     {"name": "Robert Quillen", "address": "27 Tanner Row, Dayton"},
    ...     {"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene"},
    ...     {"name": "QUILLEN, Robert", "address": "27 Tanner Row, Dayton"},
    ... ]
    >>> dedupe(people).labels.tolist()
    [1, 2, 1]
    """
    if prefer is not None and not merge:
        raise StrclustError("--prefer says which row --merge keeps. Add --merge.")
    if previous is None and (id is not None or changes is not None):
        raise StrclustError("--id and --changes compare with an earlier result. Name it with --previous.")
    if changes is not None:
        check_format(changes)
    for path in paths_of(previous):
        check_exists(path)
    engine, inputs = engine_for(spark, [table], report), [Input(table, Reading.from_keywords(reading))]
    if previous is not None:
        earlier_result = previous.as_stored() if isinstance(previous, Duplicates) else previous
        inputs.append(Input(earlier_result, Reading(), "the previous result", like_first="cluster_id"))
    paths = [*paths_of(table), *paths_of(previous)]
    engine.check_outputs([changes, report, summary, save], [*paths, review])

    with limited_to(jobs):
        listing, *earlier = read(engine, inputs, review if ask else None)
        header = listing.layout.empty
        settings = settings_for(
            [header], columns, ignore, kind, within, distinct, threshold=threshold, households=households
        )
        id = None if id is None else header.find(id)
        if earlier:
            check_earlier(earlier[0], listing, id)
        if prefer is not None:
            merging.check_preference(listing, prefer)
        marks = None if review is None else reviewing.read_marks(review, listing)
        job = Job(engine, (listing,), settings, marks, review)

        found = cluster_rows(listing, settings, marks)

        outcome, compared = Outcome(found, found.rows), key_columns(found.matcher.columns)
        if earlier:
            kept = keep_ids(earlier[0], listing, found.rows, compared, id)
            outcome.ours, outcome.changes = kept.rows, kept.changes
            outcome.notes.append(kept.note)
        if merge:
            rows = outcome.beside(listing)
            merged = merging.merge(listing, rows, found.count, found.matcher.schema, settings, prefer)
            outcome.merged = merged.rows
            outcome.notes.append(merged.note)
        memory.release()
        if review is not None and ask:
            doubts = reviewing.duplicate_doubts(found, listing)
            outcome.notes += reviewing.ask(review, [listing], doubts, [compared] * 2)
        if changes is not None and outcome.changes is not None:
            engine.write(Output(outcome.changes, partial(Table.of, source=header.source)), changes)
        result = Duplicates(job, outcome)
        if report is not None:
            result.write_report(report)
        if summary is not None:
            result.write_summary(summary)
        if save is not None:
            result.save(save)
    return announced(result, quiet)

"""`dedupe`: the whole job on one table."""

from typing import Any

from strclust.engine.interface import Input
from strclust.jobs.choices import Kinds, Names, settings_for
from strclust.jobs.finishing import Finisher, Steps
from strclust.jobs.job import engine_for, read
from strclust.jobs.lining_up import line_up
from strclust.jobs.results.duplicates import Duplicates
from strclust.jobs.results.summary import announced
from strclust.matching.sharded.dedupe import cluster_rows
from strclust.runtime.threads import limited_to
from strclust.tables import Reading
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import paths_of


def dedupe(
    table: Any,
    *,
    columns: Names = None,
    ignore: Names = None,
    kind: Kinds = None,
    threshold: float = 0.5,
    within: Names = None,
    distinct: Names = None,
    known: str | None = None,
    households: bool = False,
    merge: bool = False,
    canonical: bool = False,
    plan: AnyPath | None = None,
    prefer: Names = None,
    combine: Kinds = None,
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
    steps = Steps(merge, canonical, plan, prefer, combine, review, ask, previous, id, changes)
    engine, inputs = (
        engine_for(spark, [table], report),
        [Input(table, Reading.from_keywords(reading)), *steps.inputs()],
    )
    engine.check_outputs(
        [changes, plan, report, summary, save], [*paths_of(table), *paths_of(previous), review]
    )

    with limited_to(jobs):
        listing, *earlier = read(engine, inputs, review if ask else None)
        named = columns, ignore, kind, within, distinct, known
        settings = settings_for([listing.layout.empty], *named, threshold=threshold, households=households)
        listing, settings = line_up(listing, settings)
        finisher = Finisher(steps, engine, listing, earlier, settings)
        found = cluster_rows(listing, settings, finisher.job.marks)
        result = finisher.finish(found)
        if report is not None:
            result.write_report(report)
        if summary is not None:
            result.write_summary(summary)
        if save is not None:
            result.save(save)
    return announced(result, quiet)

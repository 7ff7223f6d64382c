"""`link`: the whole job on two tables."""

from typing import Any

from strclust.engine.interface import Input
from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names, settings_for
from strclust.jobs.content import compared_names
from strclust.jobs.job import Job, engine_for, read
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.results.link_lines import sides_named
from strclust.jobs.results.links import Links
from strclust.jobs.results.summary import announced
from strclust.matching.sharded.link import link_rows
from strclust.runtime.threads import limited_to
from strclust.tables import Reading
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import paths_of
lazy from strclust.jobs.review.marks import Review
lazy from strclust.jobs.review.questions import link_doubts


def link(
    left: Any,
    right: Any,
    *,
    how: str | None = None,
    top: int | None = None,
    keep_unmatched: str | None = None,
    columns: Names = None,
    ignore: Names = None,
    kind: Kinds = None,
    threshold: float = 0.5,
    within: Names = None,
    distinct: Names = None,
    review: AnyPath | None = None,
    ask: bool = True,
    id: str | None = None,
    report: AnyPath | None = None,
    summary: AnyPath | None = None,
    spark: Any = None,
    jobs: int | None = None,
    quiet: bool = True,
    **reading: Any,
) -> Links:
    """Match the rows of two tables, whose columns may be named, ordered and split differently.

    The keywords mirror the options of `strclust link`, and none is needed. `reading` takes `encoding`,
    `delimiter`, `no_header`, `header_line` and `sheet`. Without `ask`, the `review` file is only read.
    Spark frames are worked on in their own session, and `spark` names a session or a master for others.

    >>> members = [{"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene"}]
    >>> donors = [
    ...     {"donor": "Robert Quillen", "street": "27 Tanner Row, Dayton"},
    ...     {"donor": "FARTHING, Ione", "street": "9 Old Kiln Rd, Keene"},
    ... ]
    >>> link(members, donors).pairs.tolist()
    [[0, 1]]
    """
    unmatched_sides = sides_named(keep_unmatched)
    if id is not None and review is None:
        raise StrclustError("--id names each row for a review file. Name one with --review.")
    engine, how_to_read = engine_for(spark, [left, right], report), Reading.from_keywords(reading)
    inputs = Input(left, how_to_read, "the left table"), Input(right, how_to_read, "the right table")
    engine.check_outputs([report, summary], [*paths_of(left), *paths_of(right), review])

    with limited_to(jobs):
        listings = read(engine, inputs, review if ask else None)
        headers = [listing.layout.empty for listing in listings]
        settings = settings_for(
            headers, columns, ignore, kind, within, distinct, threshold=threshold, how=how, top=top
        )
        for name in (*settings.within, *settings.distinct):
            if not all(name in header.names for header in headers):
                raise StrclustError(f'--within and --distinct need a column "{name}" in both tables.')
        answers = None if review is None else Review(review, listings, Hints.of(headers, settings, id))
        marks = answers.marks if answers else None
        job = Job(engine, tuple(listings), settings, marks, review)

        found = link_rows(listings[0], listings[1], settings, marks)

        notes = answers.describe() if answers else []
        if answers and ask:
            sides = found.stacking.left_columns, found.stacking.right_columns
            notes = answers.ask(link_doubts(found, listings[0]), [compared_names(side) for side in sides])
        result = Links(job, found, notes, unmatched_sides)
        if report is not None:
            result.write_report(report)
        if summary is not None:
            result.write_summary(summary)
    return announced(result, quiet)

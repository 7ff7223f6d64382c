"""`link`: the whole job on two tables."""

from collections.abc import Sequence
from typing import Any, cast

from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names, runs_on_spark, settings_for
from strclust.jobs.content import key_columns
from strclust.jobs.results.links import Links
from strclust.jobs.results.summary import announced
from strclust.jobs.review.marks import Review
from strclust.jobs.review.questions import doubtful_links
from strclust.matching import Settings, find_links
from strclust.runtime.threads import limited_to
from strclust.tables import Reading, Table, check_outputs, load
from strclust.tables.atomic import AnyPath
from strclust.tables.loading import paths_of


def link(
    left: Any,
    right: Any,
    *,
    how: str | None = None,
    columns: Names = None,
    ignore: Names = None,
    kind: Kinds = None,
    threshold: float = 0.5,
    within: Names = None,
    distinct: Names = None,
    review: AnyPath | None = None,
    ask: bool = True,
    report: AnyPath | None = None,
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
    check_outputs([review if ask else None, report], [*paths_of(left), *paths_of(right)])
    how_to_read = Reading.from_keywords(reading)

    def choose(tables: Sequence[Table]) -> Settings:
        settings = settings_for(tables, columns, ignore, kind, within, distinct, threshold=threshold, how=how)
        for name in (*settings.within, *settings.distinct):
            if not all(name in table.names for table in tables):
                raise StrclustError(f'--within and --distinct need a column "{name}" in both tables.')
        return settings

    if runs_on_spark(spark, [left, right], report):
        from strclust.spark import linking

        spread = linking.link(left, right, spark, how_to_read, choose, review=review, ask=ask)
        return announced(cast(Links, spread), quiet)
    with limited_to(jobs):
        tables = load(left, how_to_read, "the left table"), load(right, how_to_read, "the right table")
        settings = choose(tables)
        answers = None if review is None else Review(review, *tables)
        marks = answers.marks() if answers else None

        found = find_links(tables[0].text, tables[1].text, settings, marks)

        result = Links(tables, settings, marks, found)
        if answers and ask:
            sides = result.left_columns, result.right_columns
            compared = [key_columns(side) for side in sides]
            result.notes += answers.ask(doubtful_links(found.pairs, found.linked), compared)
        if report is not None:
            result.write_report(report)
    return announced(result, quiet)

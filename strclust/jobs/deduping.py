"""`dedupe`: the whole job on one table."""

from collections.abc import Sequence
from typing import Any, cast

from strclust.errors import StrclustError
from strclust.fields.inference.schema import draw_sample
from strclust.jobs.choices import Kinds, Names, runs_on_spark, settings_for
from strclust.jobs.content import Ints, key_columns
from strclust.jobs.results.duplicates import Duplicates
from strclust.jobs.results.summary import announced
from strclust.jobs.review.marks import Review
from strclust.jobs.review.questions import doubtful_duplicates
from strclust.jobs.stable_ids import previous as lasting
from strclust.jobs.survivorship.preferring import preference
from strclust.matching import Settings, find_duplicates
from strclust.matching.layout import table_schema
from strclust.runtime import memory, progress
from strclust.runtime.jit import while_numba_starts
from strclust.runtime.threads import limited_to
from strclust.tables import Reading, Table, check_format, check_outputs, load, write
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

    def choose(tables: Sequence[Table]) -> Settings:
        return settings_for(
            tables, columns, ignore, kind, within, distinct, threshold=threshold, households=households
        )

    if isinstance(previous, Duplicates):
        previous = previous.output()
    inputs = [*paths_of(table), *paths_of(previous)]
    if runs_on_spark(spark, [table], report):
        from strclust.spark import deduping

        check_outputs([review if ask else None], [*inputs, changes])
        steps = deduping.Steps(merge, prefer, review, ask, previous, id, changes)
        spread = deduping.dedupe(table, spark, Reading.from_keywords(reading), choose, steps)
        return announced(cast(Duplicates, spread), quiet)
    check_outputs([review if ask else None, changes, report], inputs)

    with limited_to(jobs):
        table = load(table, Reading.from_keywords(reading))
        settings = choose([table])
        id = None if id is None else table.find(id)
        rank = None if prefer is None else preference(table, prefer)
        answers = None if review is None else Review(review, table)
        marks = answers.marks() if answers else None

        schema = while_numba_starts(lambda: table_schema(draw_sample(table.text), len(table), settings))
        earlier = None
        if previous is not None:  # Before the long work, so that a wrong file is refused at once.
            with progress.task("Reading the earlier ids"):
                earlier = _earlier_ids(previous, table, key_columns(schema.columns), id)

        found = find_duplicates(table.text, settings, marks, schema)

        result = Duplicates(table, settings, marks, found)
        if earlier:
            result.keep_ids(*earlier)
        if merge:
            result.merge(rank)
        memory.release()
        if answers and ask:
            doubts = doubtful_duplicates(found.pairs, found.labels)
            result.notes += answers.ask(doubts, [result.compared] * 2)
        if changes is not None and result.changes is not None:
            write(Table.of(result.changes, table.source), changes)
        if report is not None:
            result.write_report(report)
    return announced(result, quiet)


def _earlier_ids(previous: Any, table: Table, compared: list[str], id_column: str | None) -> tuple[Ints, int]:
    """Return the id that each row had, and the highest ever given."""
    previous = load(previous, Reading.like(table.source, "cluster_id"), "the previous result")
    earlier = lasting.read_earlier(previous, table, id_column)
    return lasting.earlier_ids(earlier, table.text, compared, id_column), earlier.last_id

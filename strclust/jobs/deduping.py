"""`dedupe`: the whole job on one table."""

import sys
from typing import Any

from strclust.errors import StrclustError
from strclust.jobs import previous as lasting
from strclust.jobs.choices import Kinds, Names, settings_for
from strclust.jobs.doubts import doubtful_duplicates
from strclust.jobs.duplicates import Duplicates
from strclust.jobs.preferring import preference
from strclust.jobs.review import Review
from strclust.matching import find_duplicates
from strclust.runtime import progress
from strclust.runtime.threads import limited_to
from strclust.tables import Reading, Table, check_format, check_outputs, load, write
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
    households: bool = False,
    merge: bool = False,
    prefer: str | None = None,
    review: AnyPath | None = None,
    ask: bool = True,
    previous: Any = None,
    id: str | None = None,
    changes: AnyPath | None = None,
    report: AnyPath | None = None,
    jobs: int | None = None,
    quiet: bool = True,
    **reading: Any,
) -> Duplicates:
    """Find the duplicates in a path, a list of `Path`s, a frame, a list of dicts or a list of strings.

    The keywords mirror the options of `strclust dedupe`, and none is needed. `reading` takes `encoding`,
    `delimiter`, `no_header`, `header_line` and `sheet`. Without `ask`, the `review` file is only read.
    `previous` is an earlier result, or its table.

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
    check_outputs([review if ask else None, changes, report], [*paths_of(table), *paths_of(previous)])
    if changes is not None:
        check_format(changes)

    with limited_to(jobs):
        table = load(table, Reading.from_keywords(reading))
        settings = settings_for(
            [table], columns, ignore, kind, within, distinct, threshold=threshold, households=households
        )
        id = None if id is None else table.find(id)
        rank = None if prefer is None else preference(table, prefer)
        earlier = None if previous is None else _read_previous(previous, table, id)
        answers = None if review is None else Review(review, table)
        marks = answers.marks() if answers else None

        found = find_duplicates(table.text, settings, marks)

        result = Duplicates(table, settings, marks, found)
        if earlier:
            with progress.task("Keeping the earlier ids"):
                old = lasting.earlier_ids(earlier, table.text, result.compared, id)
                result.keep_ids(old, earlier.last_id)
        if merge:
            result.merge(rank)
        if answers and ask:
            doubts = doubtful_duplicates(found.pairs, found.labels)
            result.notes += answers.ask(doubts, [result.compared] * 2)
        if changes is not None and result.changes is not None:
            write(Table.of(result.changes, table.source), changes)
        if report is not None:
            result.write_report(report)
    if not quiet:
        print(result, file=sys.stderr)
    return result


def _read_previous(previous: Any, table: Table, id_column: str | None) -> lasting.Earlier:
    if isinstance(previous, Duplicates):
        previous = previous.output()
    with progress.task("Reading the earlier result"):
        earlier = load(previous, Reading.like(table.source, "cluster_id"), "the previous result")
        return lasting.read_earlier(earlier, table, id_column)

"""`dedupe`: the whole job on one table."""

from functools import cache, partial
from typing import Any

from strclust.engine.interface import Input
from strclust.engine.listing import Output
from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names, settings_for
from strclust.jobs.content import compared_names
from strclust.jobs.job import Job, engine_for, read
from strclust.jobs.lining_up import line_up
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.results.duplicates import Duplicates, Outcome
from strclust.jobs.results.summary import announced
from strclust.jobs.review.marks import Review
from strclust.jobs.review.questions import duplicate_doubts
from strclust.jobs.stable_ids.keeping import KnownRows, keep_ids
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.stage import Merger, Survivors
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
    chooses = merge or canonical or plan is not None
    if (prefer or combine) and not chooses:
        raise StrclustError(
            "--prefer and --combine say which values survive. Add --merge, --canonical or --plan."
        )
    if previous is None and changes is not None:
        raise StrclustError("--changes compares with an earlier result. Name it with --previous.")
    if id is not None and previous is None and review is None and not chooses:
        raise StrclustError(
            "--id names each row for --previous, --review, --merge or --plan. Add one of them."
        )
    for path in filter(None, (changes, plan)):
        check_format(path)
    for path in paths_of(previous):
        check_exists(path)
    engine, inputs = engine_for(spark, [table], report), [Input(table, Reading.from_keywords(reading))]
    if previous is not None:
        earlier_result = previous.as_stored() if isinstance(previous, Duplicates) else previous
        inputs.append(Input(earlier_result, Reading(), "the previous result", like_first="cluster_id"))
    paths = [*paths_of(table), *paths_of(previous)]
    engine.check_outputs([changes, plan, report, summary, save], [*paths, review])

    with limited_to(jobs):
        listing, *earlier = read(engine, inputs, review if ask else None)
        header = listing.layout.empty
        spelled_alike = partial(Table.of, source=header.source)
        settings = settings_for(
            [header],
            columns,
            ignore,
            kind,
            within,
            distinct,
            known,
            threshold=threshold,
            households=households,
        )
        listing, settings = line_up(listing, settings)
        hints = Hints.of([header], settings, id)
        rules = Survivorship.read(listing, prefer, combine, hints.id)
        seen = KnownRows.find(earlier[0], listing, hints) if earlier else None
        answers = None if review is None else Review(review, [listing], hints)
        job = Job(engine, (listing,), settings, answers.marks if answers else None, review)

        found = cluster_rows(listing, settings, job.marks)

        merger = partial(
            Merger.prepare, listing, found.matcher.schema, settings, rules, answers.picks if answers else {}
        )
        outcome, compared = Outcome(found, found.rows, cache(merger)), compared_names(found.matcher.columns)
        if seen:
            kept = keep_ids(seen, found.rows, compared)
            outcome.ours, outcome.changes = kept.rows, kept.changes
            outcome.notes += kept.notes
        if chooses:
            survivors = Survivors.choose(outcome.merger(), outcome.beside(listing), found.count, merge)
            outcome.keep_survivors(survivors, merge=merge, canonical=canonical)
            if plan is not None:
                engine.write(Output(survivors.plan(outcome.beside(listing)), spelled_alike), plan)
        memory.release()
        if answers:
            outcome.notes += (
                answers.ask(duplicate_doubts(found, listing), [compared]) if ask else answers.describe()
            )
        if changes is not None and outcome.changes is not None:
            engine.write(Output(outcome.changes, spelled_alike), changes)
        result = Duplicates(job, outcome)
        if report is not None:
            result.write_report(report)
        if summary is not None:
            result.write_summary(summary)
        if save is not None:
            result.save(save)
    return announced(result, quiet)

"""`strclust explain`."""

from typing import TYPE_CHECKING, Any

import click

from strclust.cli.matching_options import how_option, id_option, known_option, matching_options, read_tables
from strclust.cli.options import INPUT_FILE, reading_options, run_options

if TYPE_CHECKING:
    from strclust.tables import Reading


@click.command()
@click.argument("files", metavar="FILE...", type=INPUT_FILE, nargs=-1, required=True)
@click.argument("rows", metavar="ROW ROW", type=int, nargs=2)
@click.option(
    "--link", type=INPUT_FILE, metavar="RIGHT", help="Explain a link: the second ROW is in this file."
)
@how_option
@click.option(
    "--review", type=INPUT_FILE, metavar="FILE", help="Obey the marks in this file. It is not changed."
)
@id_option
@matching_options
@known_option
@reading_options
@run_options
def explain(
    files: tuple[str, ...],
    rows: tuple[int, int],
    link: str | None,
    how: str | None,
    known: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    """Show why two rows were or were not joined, field by field.

    The first record is row 1, whatever line it is on. Give the options that you gave dedupe or link.

    \b
    strclust explain list.csv 3 17
    strclust explain members.csv 3 17 --link donors.csv
    """
    if how and not link:
        raise click.UsageError("--how belongs to a link. Name the right file with --link.")
    if known and link:
        raise click.UsageError("--known belongs to dedupe, not to a link.")
    tables = read_tables(reading, files, *filter(None, [link]))
    left, right = tables[0], tables[-1]
    from strclust import jobs
    from strclust.jobs.results.explaining import check_row

    check_row(left, rows[0], first_row=1)
    check_row(right, rows[1], first_row=1)
    result = (
        jobs.link(left, right, how=how, ask=False, **options)
        if link
        else jobs.dedupe(left, known=known, ask=False, **options)
    )
    click.echo(result.explain(*rows, first_row=1))

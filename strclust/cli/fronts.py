"""What the commands that run a tabu search share: its options, and the user's choice from its front."""

import click

from strclust.cli.options import OUTPUT_TABLE, with_options
from strclust.errors import StrclustError
from strclust.runtime import progress
lazy from strclust.tables import Source, Table, write
lazy from strclust.tabu import Front

front_options = with_options(
    click.option(
        "--front", type=OUTPUT_TABLE, metavar="FILE", help="Write all the trade-offs found, one a row."
    ),
    click.option(
        "--choose", type=click.IntRange(min=1), metavar="N", help="Take this solution of the front."
    ),
    click.option(
        "--iterations", type=click.IntRange(min=1), metavar="N", help="Stop after this many tabu walks."
    ),
    click.option("--seconds", type=click.FloatRange(min=0), metavar="S", help="Search for about this long."),
)


def check_front_options(
    front: str | None, choose: int | None, seconds: float | None, output: str | None
) -> None:
    """Refuse, before the search, options that cannot work together."""
    if choose and seconds is not None:
        raise StrclustError(
            "A search timed by --seconds finds another front each time, so --choose cannot point into it. "
            "Use --iterations."
        )
    if front == "-" and output in (None, "-"):
        raise StrclustError("The front and the rows cannot both go to standard output. Add -o FILE.")


def chosen_solution(found: Front, choose: int | None, path: str | None, source: Source) -> int:
    """Return the row of the solution to use, say what it is, and write the front to `path` if given."""
    if choose and choose > len(found):
        raise StrclustError(
            f"The front has no solution {choose}: its last is {len(found)}. See --front FILE."
        )
    row = choose - 1 if choose else found.default
    if path:
        numbers = range(1, len(found) + 1)
        columns = {
            "solution": numbers,
            "chosen": ["yes" if number == row + 1 else "no" for number in numbers],
        }
        write(
            Table.of(columns | dict(zip(found.names, found.objectives.T.copy(), strict=True)), source), path
        )
    values = ", ".join(
        f"{name} {value:.2%}" if name.startswith("imbalance") else f"{name} {value:,.6g}"
        for name, value in zip(found.names, found.objectives[row], strict=True)
    )
    progress.note(f"Took solution {row + 1} of {len(found)} on the front: {values}.")
    if len(found) > 1 and not choose:
        listing = f"{path} lists them all" if path else "--front FILE lists them all"
        progress.note(f"{listing}; --choose N takes another.")
    return row

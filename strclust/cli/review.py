"""`strclust review`."""

import copy
import shlex
import subprocess
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from strclust.cli.dedupe import dedupe
from strclust.cli.link import link as link_command
from strclust.cli.matching_options import read_tables
from strclust.cli.options import INPUT_FILE, OUTPUT_FILE, OUTPUT_TABLE, reading_options, run_options
from strclust.runtime import progress

if TYPE_CHECKING:
    from strclust.tables import Reading


@click.command()
@click.argument("files", metavar="FILE...", type=INPUT_FILE, nargs=-1, required=True)
@click.option("--link", is_flag=True, help="Link two files, in place of finding duplicates.")
@click.option(
    "--review",
    type=OUTPUT_TABLE,
    metavar="FILE",
    help="Keep the decisions in this .csv or .xlsx file.  [default: NAME.review.csv beside the first FILE]",
)
@click.option(
    "-o",
    "--output",
    type=OUTPUT_TABLE,
    metavar="FILE",
    help="Write the result here on stopping, or on request.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@reading_options
@run_options
def review(
    files: tuple[str, ...], link: bool, port: int, no_browser: bool, reading: Reading, **given: Any
) -> None:
    """See the result in the browser, correct it and export it.

    Takes the options of dedupe or, with --link, those of link. Serves a page to this machine alone, until
    Ctrl-C. Each decision is saved at once in the review file, which dedupe --review and link --review obey.

    \b
    strclust review list.xlsx
    strclust review members.csv donors.xlsx --link -o pairs.csv
    """
    command, context = link_command if link else dedupe, click.get_current_context()
    if link and len(files) != 2:
        context.fail("--link takes two files: the left one and the right one.")
    options = _options_for(command, context, given)
    options["review"] = options["review"] or _beside(files[0])
    outputs = {p.name for p in command.params if p.type in (OUTPUT_FILE, OUTPUT_TABLE) and p.name} - {
        "review"
    }
    if "-" in (options[name] for name in outputs):
        context.fail("review writes nothing to standard output. Name a file in place of -.")

    from strclust.tables import check_outputs
    from strclust.web.library import ReviewJob
    from strclust.web.server import listen, serve
    from strclust.web.session import Session

    check_outputs([options["review"], *(options[name] for name in outputs)], files)
    with listen(port) as listener:
        job = ReviewJob(
            tuple(read_tables(reading, *(files if link else [files]))),
            {name: value for name, value in options.items() if name not in outputs},
            {name: options[name] for name in outputs if options[name]},
            partial(_command_line, command, context.params),
        )
        with Session(job) as session:
            progress.note(session.run.summary)
            serve(session, listener, _announce, browser=not no_browser)
            if job.outputs:
                progress.note(f"Writing {', '.join(job.outputs.values())}. Ctrl-C again skips this.")
                session.save()
            progress.note(f"This gives the result without the page:\n  {session.job.command_line()}")


def _borrow_options(*commands: click.Command) -> None:
    """Give `review` the options of these commands, but for Spark: the page needs the list in memory."""
    borrowed: dict[str | None, click.Parameter] = {}
    taken = {"spark", *(param.name for param in review.params)}
    for command in commands:
        for param in command.params:
            if isinstance(param, click.Option) and param.name not in {*taken, *borrowed}:
                borrowed[param.name] = option = copy.copy(param)
                if not all(param.name in {p.name for p in other.params} for other in commands):
                    option.help = f"({command.name}) {param.help}"
    place = [param.name for param in review.params].index("no_browser") + 1
    review.params[place:place] = borrowed.values()


_borrow_options(dedupe, link_command)


def _options_for(command: click.Command, context: click.Context, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that `command` has. Giving one of the other command's is an error."""
    own = {param.name for param in command.params}
    for param in context.command.params:
        name = param.name or ""
        if name in given.keys() - own and context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            advice = "Add --link." if command is dedupe else "Leave it out, or --link."
            context.fail(f"{param.opts[-1]} is no option of {command.name}. {advice}")
    return {name: value for name, value in given.items() if name in own}


def _beside(file: str) -> str:
    if file == "-":
        raise click.UsageError("Standard input has no name to keep the decisions by. Add --review FILE.")
    return str(Path(file).with_name(f"{Path(file).stem}.review.csv"))


def _command_line(command: click.Command, given: Mapping[str, Any], changed: Mapping[str, Any]) -> str:
    """Spell out `command` with the parameters that `review` was `given`, some of them `changed`."""
    words, values = ["strclust", str(command.name), *given["files"]], {**given, **changed}
    for option in command.params:
        value = values.get(option.name or "")
        if (
            isinstance(option, click.Option)
            and value not in (None, (), option.default)
            and value is not False
        ):
            for item in value if option.multiple else [value]:
                words += option.opts[:1] if option.is_flag else [option.opts[0], str(item)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _announce(address: str) -> None:
    click.echo(f"Review the result at {address}\nEach decision is saved at once. Ctrl-C stops.", err=True)

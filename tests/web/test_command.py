import re
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.cli.dedupe import dedupe
from strclust.cli.link import link
from strclust.cli.review import review
from strclust.web.server import listen


def test_it_takes_the_options_of_both_commands():
    def spellings(command):
        return {word for param in command.params for word in param.opts if word.startswith("-")}

    assert (spellings(dedupe) | spellings(link)) - spellings(review) == {"--spark"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("people.csv --how one-to-one", "--how is no option of dedupe. Add --link"),
        ("left.csv right.csv --link --merge", "--merge is no option of link"),
        ("people.csv --link", "takes two files"),
        ("-", "Add --review FILE"),
        ("people.csv -o -", "nothing to standard output"),
        ("people.csv -o people.csv", "is also an input"),
        ("people.csv -o people.review.csv", "would be overwritten"),
        ("people.csv --review firms.csv", "not a review file"),
        ("people.csv --ignore nmae", 'Did you mean "name"'),
        ("nobody/people.csv", "nobody"),
    ],
)
def test_a_mistake_is_named_before_anything_is_served(arguments, message):
    result = CliRunner().invoke(cli, ["review", "--no-browser", *arguments.split()])
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with listen(0) as taken:
        host, port = taken.getsockname()
        result = CliRunner().invoke(cli, ["review", "people.csv", "--port", str(port)])
    assert (taken.family, host) == (socket.AF_INET, "127.0.0.1")
    assert f"Cannot listen on port {port}" in result.stderr


def test_only_the_named_files_are_written_and_the_command_line_is_left(in_command):
    before = {*Path().iterdir()}
    said = in_command(
        "people.csv -o out.csv --report 'a page.html' --delimiter , --households", lambda site: None
    )
    assert {path.name for path in {*Path().iterdir()} - before} == {"out.csv", "a page.html"}
    assert said.endswith(
        "strclust dedupe people.csv -o out.csv --households --review people.review.csv "
        "--report 'a page.html' --delimiter ,\n"
    )


def test_the_manuals_examples_start(in_command):
    Path("people.csv").rename("list.csv")
    root = Path(__file__).parents[2]
    lines = re.findall(
        r"^strclust review (.*)", (root / "docs" / "browser.md").read_text(encoding="utf-8"), re.M
    )
    assert lines
    for line in lines:
        assert "without the page" in in_command(line, lambda site: site.get("clusters"))

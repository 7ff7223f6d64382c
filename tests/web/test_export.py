import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from strclust.cli import cli
from strclust.cli.dedupe import dedupe
from strclust.cli.link import link
from strclust.cli.options import OUTPUT_FILE, OUTPUT_TABLE
from strclust.web.screens.export import OF_DEDUPE, OF_LINK


@pytest.mark.parametrize(("command", "exports"), [(dedupe, OF_DEDUPE), (link, OF_LINK)])
def test_whatever_a_command_writes_is_offered(command, exports):
    outputs = {param.name for param in command.params if param.type in (OUTPUT_FILE, OUTPUT_TABLE)}
    assert {export.output for export in exports.values()} == outputs - {"review"}


@pytest.mark.parametrize(
    ("arguments", "exports"),
    [
        ("people.csv --previous before.csv --merge --prefer born --combine phone=list", OF_DEDUPE),
        ("left.csv right.csv --link --top 2", OF_LINK),
    ],
)
def test_each_download_is_what_the_command_named_with_it_writes(in_command, arguments, exports):
    CliRunner().invoke(cli, ["dedupe", "left.csv", "-o", "before.csv"])

    def download_all(site):
        site.post("pairs", **site.form("pairs?rows=0+7"), answer="no")
        for name, export in exports.items():
            reply = site.post("export", export=name, format=export.formats[0]).json
            assert reply["download"], reply["message"]
            with site.client.get(reply["download"]) as response:
                downloads.append(
                    (reply["message"].partition("strclust ")[2], reply["download"], response.data)
                )

    downloads = []
    in_command(arguments, download_all)
    assert len(downloads) == len(exports)
    for command, address, data in downloads:
        if address.endswith(".csv"):  # The others also tell of the questions that the command adds.
            assert CliRunner().invoke(cli, shlex.split(command)).exit_code == 0
            assert Path(Path(address).name).read_bytes() == data, command
        assert data

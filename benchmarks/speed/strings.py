"""The strings that the topics on metrics share, and a way to hand them to a peer."""

import csv
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.speed.harness import best_time, people, run_process, script


def column(name: str, count: int, seed: int, layout: str = "mailing") -> list[str]:
    """Return a column of generated people, in lower case."""
    with (people(count, seed, layout) / "records.csv").open(encoding="utf-8") as file:
        return [row[name].lower() for row in csv.DictReader(file)]


def names_and_addresses(seed: int) -> dict[str, list[str]]:
    """Return 2,000 names and 1,000 addresses, without the blanks, which some peers refuse."""
    names, addresses = (list(filter(None, column(name, 2500, seed))) for name in ("name", "address"))
    return {"names": names[:2000], "addresses": addresses[:1000]}


def ask_peer(name: str, *arguments: str, strings: list[str]) -> Any:
    """Return the JSON that a script in benchmarks/peers prints for these strings."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "strings.json"
        path.write_text(json.dumps(strings), "utf-8")
        return json.loads(run_process(script(f"peers/{name}", *arguments, path)).stdout)


def cpu_time(work: Callable[[], object], repeats: int = 5) -> float:
    return best_time(work, repeats, clock=time.process_time)

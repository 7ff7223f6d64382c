"""The summary for programs."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from strclust.matching import RecognisedColumn
from strclust.tables.atomic import AnyPath, atomic_write


def column_facts(columns: Iterable[RecognisedColumn], **more: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "kind": kind, "compared": field is not None, **more} for name, kind, field in columns
    ]


def write_facts(facts: Mapping[str, Any], path: AnyPath) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(facts, indent=2).encode() + b"\n")

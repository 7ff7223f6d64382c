"""How a row is stored, in a review file's keys and a merged result's `source_keys`: its cells, in JSON."""

import json
import re
from collections.abc import Mapping

from strclust.errors import StrclustError

VERSION = 2
VERSION_TAG = f"v{VERSION} "
TAG = r"^v(\d+) "
_LONGEST = 32_000  # characters, a little under what a workbook's cell holds

type Cells = Mapping[str, str]


def spell_key(cells: Cells) -> str:
    """Return text in ASCII that no spreadsheet changes. Cells that would not fit in one are left out.

    >>> spell_key({"name": "Zoë", "zip": "03431"})
    'v2 {"name":"Zo\\\\u00eb","zip":"03431"}'
    """
    kept = dict(cells)
    while len(key := VERSION_TAG + json.dumps(kept, separators=(",", ":"))) > _LONGEST:
        del kept[max(reversed(kept), key=lambda name: len(kept[name]))]
    return key


def parse_key(key: str, file: object) -> Cells | None:
    """Undo `spell_key`. Any other text gives None."""
    if not (tag := re.match(TAG, key)):
        return None
    check_version(int(tag[1]), file)
    try:
        cells = json.loads(key[tag.end() :])
    except ValueError:
        return None
    return (
        cells if isinstance(cells, dict) and all(isinstance(cell, str) for cell in cells.values()) else None
    )


def check_version(version: int, file: object) -> None:
    if version > VERSION:
        raise StrclustError(
            f"{file} is in format {version}, and this release of strclust reads up to format {VERSION}. "
            "Upgrade strclust."
        )

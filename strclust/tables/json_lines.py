"""Read JSON Lines, or one JSON list of records."""

import io
import json

import polars as pl

from strclust.errors import StrclustError
from strclust.tables.csv.encoding import to_utf8
from strclust.tables.source import Reading

_ADVICE = 'Give one record a line, such as {"name": "Ann"}, or one list of such records.'


def read_json_lines(data: bytes, name: str, reading: Reading) -> pl.DataFrame:
    """Return a column for each key. A column that mixes types is text."""
    data = to_utf8(data, reading, name).data.replace(b"\r", b"\n" if b"\n" not in data else b"")
    if not data.strip():
        raise StrclustError(f"{name} is empty. {_ADVICE}")
    is_list = data[:100].lstrip().startswith(b"[")
    try:
        read = pl.read_json if is_list else pl.read_ndjson
        frame = read(io.BytesIO(data), infer_schema_length=None)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise StrclustError(
            f"{_fault(data, name, is_list) or f'{name} is not a table ({error})'}. {_ADVICE}"
        ) from None
    if not frame.width:
        raise StrclustError(f"{name} is JSON that holds no records. {_ADVICE}")
    if not is_list and frame.height == 1 and (wrappers := [c.name for c in frame if _holds_records(c)]):
        raise StrclustError(f'{name} is one JSON document, with its records under "{wrappers[0]}". {_ADVICE}')
    return frame


def _holds_records(cells: pl.Series) -> bool:
    return isinstance(cells.dtype, pl.List) and isinstance(cells.dtype.inner, pl.Struct)


def _fault(data: bytes, name: str, is_list: bool) -> str | None:
    """Say which line polars stumbled over, since it does not."""
    for number, line in enumerate([data] if is_list else data.splitlines()):
        try:
            if line.strip() and not isinstance(json.loads(line), list if is_list else dict):
                return f"Line {number + 1} of {name} is JSON, but no record"
        except json.JSONDecodeError as error:
            return f"Line {number + error.lineno} of {name} is not a whole JSON record"
    return None

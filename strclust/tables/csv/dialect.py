"""Find the encoding and the delimiter of a text file."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

from strclust.errors import StrclustError
from strclust.tables.header import MAX_TITLE_LINES, SAMPLE_ROWS, Line, is_header_word
from strclust.tables.source import DELIMITERS, NO_DELIMITER, Dialect, Reading

# A longer list misreads short Western files. Any other encoding is named with --encoding.
DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
SAMPLE_BYTES = 130_000  # under the csv module's limit for one cell
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


def to_utf8(data: bytes, reading: Reading, name: str) -> tuple[bytes, str, bool]:
    """Return the text as UTF-8 without a BOM, the encoding that it had, and whether it had a BOM."""
    encoding = reading.encoding or _detect(data, reading.likely)
    if encoding is None:
        raise _binary(name)
    try:
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):
            encoding += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        if encoding != "utf-8":
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except LookupError:
        raise StrclustError(f'There is no encoding "{encoding}". Try utf-8, utf-16 or cp1252.') from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(encoding, "replace").count("\n") + 1
        raise StrclustError(
            f"Line {line} of {name} is not {encoding} text. Name the file's encoding with --encoding."
        ) from None
    sample = data[:SAMPLE_BYTES]
    if 100 * len(_CONTROL.findall(sample)) > len(sample) or 10 * sample.count(0) > len(sample):
        raise _binary(name)
    if (nul := data.find(0)) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise StrclustError(
            f"Line {line} of {name} holds a NUL byte, so the file is binary or damaged. Export it again, "
            "or name its encoding with --encoding."
        )
    return data.removeprefix(codecs.BOM_UTF8), encoding, data.startswith(codecs.BOM_UTF8)


def _detect(data: bytes, likely: Dialect | None) -> str | None:
    if data.isascii() and 0 not in data:  # Spares most runs the import.
        return "utf-8"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, include_encodings=DETECTED)
    is_unicode = (found["encoding"] or "utf").lower().startswith("utf")
    return (
        likely.encoding
        if likely and not likely.encoding.startswith("utf") and not is_unicode
        else found["encoding"]
    )


def _binary(name: str) -> StrclustError:
    return StrclustError(
        f"{name} is a binary file, not a table. Save it as CSV, .xlsx or Parquet; if it is text, "
        "name its encoding with --encoding."
    )


def top_lines(data: bytes, delimiter: str, count: int = SAMPLE_ROWS) -> list[Line]:
    """Return the first `count` rows that are not empty."""
    text = io.StringIO(data[:SAMPLE_BYTES].decode(errors="ignore"), newline="")
    reader, lines, number = csv.reader(text, delimiter=delimiter), list[Line](), 1
    for cells in reader:
        if (line := Line(number, cells)).filled:
            lines.append(line)
        if len(lines) == count:
            break
        number = reader.line_num + 1
    return lines


def find_delimiter(data: bytes, name: str, likely: Dialect | None = None) -> str:
    """Return the delimiter that cuts the lines to the most even width.

    >>> find_delimiter(b"name;price\\nLee, Ann;1,50\\n", "list.csv")
    ';'
    """
    sample = data[:SAMPLE_BYTES]
    marks = dict.fromkeys([*DELIMITERS, likely.delimiter if likely else ","])
    fits = {mark: _fit(sample, mark) for mark in marks if mark.encode() in sample}
    best = [mark for mark, fit in fits.items() if fit == max(fits.values()) and fit[0]]
    if likely and likely.delimiter in best:
        return likely.delimiter
    if len(best) > 1 and "\t" not in best:
        raise StrclustError(
            f"{name} splits as evenly at {' as at '.join(f'each {DELIMITERS[mark]}' for mark in best)}. "
            f"Say which with --delimiter, such as --delimiter {DELIMITERS[best[-1]]}."
        )
    return "\t" if "\t" in best else best[0] if best else NO_DELIMITER


def _fit(sample: bytes, mark: str) -> tuple[float, bool]:
    """Return how well `mark` cuts the sample (0: not at all), and whether it is unlike punctuation."""
    unpadded = re.sub(rb'(?<=%b) +(?=")' % re.escape(mark.encode()), b"", sample)
    rows = [line.cells for line in top_lines(unpadded, mark)]
    cut = [cells for cells in rows if len(cells) > 1]
    if not cut:
        return 0.0, False
    tight = 2 * sum(not cells[1].startswith(" ") for cells in cut) > len(cut)
    named = any(sum(map(is_header_word, cells[:20])) > 1 for cells in islice(cut, MAX_TITLE_LINES))
    if not (named or 2 * len(cut) > len(rows) or (tight and len(rows[0]) > 1)):
        return 0.0, False
    even = max(Counter(map(len, cut)).values())
    return named + (even + len(cut)) / (2 * len(rows)), tight

"""Find the delimiter of a text file."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from strclust.errors import StrclustError
from strclust.tables.csv.encoding import SAMPLE_BYTES
from strclust.tables.header import MAX_TITLE_LINES, SAMPLE_ROWS, TopLine, is_header_word
from strclust.tables.source import DELIMITERS, NO_DELIMITER, Dialect


def top_lines(data: bytes, delimiter: str, count: int = SAMPLE_ROWS) -> list[TopLine]:
    """Return the first `count` rows that are not empty."""
    text = io.StringIO(data[:SAMPLE_BYTES].decode(errors="ignore"), newline="")
    reader, lines, number = csv.reader(text, delimiter=delimiter), list[TopLine](), 1
    for cells in reader:
        if (line := TopLine(number, cells)).filled:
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


def is_delimited(data: bytes) -> bool:
    """Say whether a `.txt` file is a table, and not a list of values that may hold commas.

    >>> is_delimited(b"Ann,Ely,45402\\nBo,Selma,36701\\n"), is_delimited(b"Lee, Ann\\nDiaz, Bo\\n")
    (True, False)
    """
    for mark in DELIMITERS:
        fit, tight = _fit(data[:SAMPLE_BYTES], mark)
        # Even commas make a table only past two columns, since "Lee,Ann" is one name.
        if fit > 1 or (fit == 1 and (mark != "," or (tight and len(top_lines(data, mark, 1)[0].cells) > 2))):
            return True
    return b"\t" in data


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

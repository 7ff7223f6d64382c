"""Turn the bytes of a text file into UTF-8."""

import codecs
import re
from typing import NamedTuple

from strclust.errors import StrclustError
from strclust.tables.source import PlaceError, Reading, excerpt

SAMPLE_BYTES = 130_000  # under the csv module's limit for one cell
_SURE = 0.5  # chardet gives Unicode more than this, and seldom a code page, since names are not prose
_STEP = 1 << 22
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


class Decoded(NamedTuple):
    """A file's text as UTF-8 without a BOM, how it was stored, and what to tell the user."""

    data: bytes
    encoding: str
    bom: bool
    notes: tuple[str, ...]


def to_utf8(data: bytes, reading: Reading, name: str) -> Decoded:
    """Decode a file by the encoding that the user names, or else the one that chardet does."""
    encoding, sure = (reading.encoding, True) if reading.encoding else _detect(data, reading)
    if encoding is None:
        raise _binary(name)
    try:
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):
            encoding += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        if not reading.encoding and not encoding.startswith("utf"):
            _check_unmixed(data, name)
        if encoding != "utf-8":
            data = data.decode(encoding).encode()
        elif not data.isascii():
            _check_utf8(data)
    except LookupError:
        raise StrclustError(f'There is no encoding "{encoding}". Try utf-8, utf-16 or cp1252.') from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].decode(encoding, "replace").count("\n") + 1
        raise PlaceError(
            "Line", line, f"of {name} is not {encoding} text. Name the file's encoding with --encoding."
        ) from None
    _check_is_text(data, name)
    notes = () if sure else _guessed(data)
    return Decoded(data.removeprefix(codecs.BOM_UTF8), encoding, data.startswith(codecs.BOM_UTF8), notes)


def _detect(data: bytes, reading: Reading) -> tuple[str | None, bool]:
    if data.isascii() and 0 not in data:  # There is nothing to detect.
        return "utf-8", True
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    is_unicode = (found["encoding"] or "utf").lower().startswith("utf")
    if not is_unicode and reading.likely and not reading.likely.encoding.startswith("utf"):
        return reading.likely.encoding, True  # We wrote this file, in its list's encoding.
    return found["encoding"], is_unicode or found["confidence"] >= _SURE


def _guessed(utf8: bytes) -> tuple[str, ...]:
    """Quote the first words that another encoding would spell otherwise."""
    if not (first := re.search(rb"[\x80-\xff]", utf8)):
        return ()
    text = utf8[max(first.start() - 30, 0) : first.start() + SAMPLE_BYTES].decode(errors="ignore")
    words = dict.fromkeys(word for word in re.split(r'[\s,;|"]+', text) if not word.isascii())
    quoted = ", ".join(f'"{excerpt(word, 20)}"' for word in list(words)[:3])
    return (f"The encoding is a guess. If {quoted} is misspelt, name the right one with --encoding.",)


def _check_utf8(data: bytes) -> None:
    """Raise as `data.decode()` does, without holding up to four times the file."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _STEP):
            decoder.decode(data[start : start + _STEP], final=start + _STEP >= len(data))
    except UnicodeError:
        data.decode()  # Its error has the place in the whole file.


def _check_unmixed(data: bytes, name: str) -> None:
    """Refuse UTF-8 that has lines of something else: any one encoding would garble a part of it."""
    total = broken = 0
    for start in range(0, len(data), _STEP):
        if not (chunk := data[start : start + _STEP]).isascii():
            lines = [line for line in chunk.splitlines() if not line.isascii()][:1000]
            total += len(lines)
            broken += sum(line.decode(errors="ignore").encode() != line for line in lines)
    # By chance, a few lines in a hundred of a two-byte encoding are UTF-8 too.
    if 4 * (total - broken) >= broken + 3:
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise StrclustError(
                f"{name} holds UTF-8, but line {line} has letters in another encoding. "
                "Retype them, or name the file's encoding with --encoding."
            ) from None


def _check_is_text(utf8: bytes, name: str) -> None:
    sample = utf8[:SAMPLE_BYTES]
    if 100 * len(_CONTROL.findall(sample)) > len(sample) or 10 * sample.count(0) > len(sample):
        raise _binary(name)
    if (nul := utf8.find(0)) >= 0:
        line = utf8.count(b"\n", 0, nul) + 1
        raise PlaceError(
            "Line",
            line,
            f"of {name} holds a NUL byte, so the file is binary or damaged. Export it again, "
            "or name its encoding with --encoding.",
        )


def _binary(name: str) -> StrclustError:
    return StrclustError(
        f"{name} is a binary file, not a table. Save it as CSV, .xlsx or Parquet; if it is text, "
        "name its encoding with --encoding."
    )

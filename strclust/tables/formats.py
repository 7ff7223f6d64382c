"""Tell a file's format from its first bytes and its name, and name the formats that are refused."""

import codecs
import mimetypes
import re
from enum import StrEnum
from pathlib import PurePath

from strclust.errors import StrclustError


class Format(StrEnum):
    TEXT = "delimited text"
    WORKBOOK = "workbook"
    PARQUET = "Parquet"
    ARROW = "Arrow"
    JSON_LINES = "JSON Lines"


TABBED = (".tsv", ".tab", ".txt")
WRITTEN = {
    **dict.fromkeys((".csv", *TABBED), Format.TEXT),
    ".xlsx": Format.WORKBOOK,
    ".parquet": Format.PARQUET,
    **dict.fromkeys((".arrow", ".feather", ".ipc"), Format.ARROW),
    **dict.fromkeys((".jsonl", ".ndjson"), Format.JSON_LINES),
}
READ = {*WRITTEN, ".xlsm", ".xlsb", ".xls", ".ods", ".arrows", ".json"}
PACKED = {
    ".gz": "gzip",
    ".zst": "zstd",
    ".bz2": "bz2",
    ".xz": "lzma",
}  # each with its module in `compression`

_SIGNATURES = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": Format.WORKBOOK,
    rb"PAR1.*\0": Format.PARQUET,
    rb"ARROW1\0|\xff\xff\xff\xff": Format.ARROW,
    rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:': Format.JSON_LINES,
}
_MARKUP = rb"(?i:(?:\xef\xbb\xbf)?\s*(?:%b))"
# What each format that is not read starts with, and its extensions.
_FOREIGN = {
    "an Excel 2003 XML workbook": (_MARKUP % rb"<\?xml.*urn:schemas-microsoft-com:office:spreadsheet", ""),
    "an HTML page": (
        _MARKUP
        % rb"(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body|meta|style|table|div)[\s>]|MIME-Version:",
        ".html .htm .mht",
    ),
    "an XML document": (
        _MARKUP % rb"<\?xml|<[\w:]+(?:\s[^>]*)?>\s*<[\w:]+[\s>/].*</",
        ".xml .fods",
    ),
    "a vCard file": (_MARKUP % rb"BEGIN:VCARD", ".vcf .vcard"),
    "an iCalendar file": (_MARKUP % rb"BEGIN:VCALENDAR", ".ics"),
    "an LDIF file": (_MARKUP % rb"(?:version: 1\s+)?dn::? \w+=", ".ldif"),
    "a SYLK workbook": (rb"ID;P[^\n]*\n[A-Z];", ".slk"),
    "a Rich Text document": (rb"\{\\rtf", ".rtf"),
    "a PDF": (rb"%PDF-", ".pdf"),
    "a Word document": (None, ".doc .docx"),
    "a Numbers workbook": (None, ".numbers"),
    "a YAML document": (None, ".yaml .yml"),
    "an SQL script": (None, ".sql"),
    "an SQLite database": (rb"SQLite format 3", ".sqlite .sqlite3 .db"),
    "a DuckDB database": (rb".{8}DUCK.\0", ".duckdb"),
    "an Access database": (rb"\0\x01\0\0Standard (?:Jet|ACE)", ".mdb .accdb"),
    "a dBase table": (None, ".dbf"),
    "an Avro file": (rb"Obj\x01", ".avro"),
    "an ORC file": (rb"ORC[\0-\x1f].*\0", ".orc"),
    "an SPSS file": (rb"\$FL[23]@", ".sav"),
    "a Stata file": (rb"<stata_dta>", ".dta"),
    "a SAS file": (None, ".sas7bdat .xpt"),
    "an R data file": (None, ".rds .rdata"),
    "a Python pickle": (None, ".pkl .pickle"),
    "a NumPy array": (rb"\x93NUMPY", ".npy .npz"),
    "a 7-Zip archive": (rb"7z\xbc\xaf", ".7z"),
    "a RAR archive": (rb"Rar!\x1a", ".rar"),
    "a tar archive": (rb".{257}ustar[\0 ]", ".tar .tgz"),
}
_SIGNED_BYTES = 2048


def suffix_of(name: str) -> str:
    """Return the extension that names a file's format.

    >>> suffix_of("List.CSV.gz")
    '.csv'
    """
    path = PurePath(name.lower())
    return path.with_suffix("").suffix if path.suffix in PACKED else path.suffix


def format_of(data: bytes, name: str, suffix: str) -> Format:
    """Return the format of a file's bytes. They outrank its name: many an `.xls` export is text or HTML."""
    top = data[:_SIGNED_BYTES]
    if top.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        top = top.decode("utf-16", "replace").encode()
    by_name = next((what for what, (_, suffixes) in _FOREIGN.items() if suffix in suffixes.split()), None)
    signed = [what for what, (start, _) in _FOREIGN.items() if start and re.match(start, top, re.DOTALL)]
    if what := by_name if by_name in signed or not signed else signed[0]:
        raise foreign(name, what)
    found = next((found for start, found in _SIGNATURES.items() if re.match(start, top, re.DOTALL)), None)
    return found or (Format.JSON_LINES if suffix in (".json", ".jsonl", ".ndjson") else Format.TEXT)


def foreign(name: str, what: str) -> StrclustError:
    return StrclustError(f"{name} is {what}, which strclust does not read. Save the table as CSV or .xlsx.")


def format_for(name: str) -> Format:
    """Return the format to write under a name. An extension that means nothing, or none, gets CSV."""
    suffix, packed = suffix_of(name), PurePath(name.lower()).suffix in PACKED
    found = WRITTEN.get(suffix, Format.TEXT)
    others = {
        *READ,
        ".zip",
        *mimetypes.MimeTypes().types_map[True],
        *(s for _, known in _FOREIGN.values() for s in known.split()),
    }
    if (suffix in others and suffix not in WRITTEN) or (
        packed and found not in (Format.TEXT, Format.JSON_LINES)
    ):
        raise StrclustError(
            f"Cannot write a table as {name}. End the name in .csv, .tsv, .xlsx, .parquet, .arrow or .jsonl."
        )
    return found

"""Take a file out of its compression or its zip archive."""

import importlib
import io
import lzma
import re
import zipfile
import zlib
from compression import zstd
from pathlib import PurePosixPath
from typing import IO

from strclust.errors import StrclustError
from strclust.runtime import memory
from strclust.tables.formats import READ, foreign, suffix_of

_MEMORY_A_BYTE = 3  # the file's bytes, and its cells
_STEP = 1 << 26
_MOST_LAYERS = 3
_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "bz2": rb"BZh\d1AY&SY",
    "lzma": rb"\xfd7zXZ",
}
_WORKBOOK_PART = re.compile(r"/?xl[/\\]workbook\.|content\.xml$", re.IGNORECASE)
_DOCUMENT_PARTS = {"word/document.xml": "a Word document", "Index/Document.iwa": "a Numbers workbook"}
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)


def unpack(data: bytes, name: str, suffix: str) -> tuple[bytes, str]:
    """Return the bytes of the table that a file holds, and the extension of the table's own name."""
    for _ in range(_MOST_LAYERS):
        packing = next((module for module, start in _COMPRESSIONS.items() if re.match(start, data)), None)
        try:
            if packing:
                data = _read(importlib.import_module(f"compression.{packing}").open(io.BytesIO(data)), name)
            elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                archive = zipfile.ZipFile(io.BytesIO(data))
                require_room(sum(part.file_size for part in archive.infolist()), name)
                if any(map(_WORKBOOK_PART.match, archive.namelist())):
                    break
                member = _only_table(archive, name)
                data, suffix = _read(archive.open(member), name), suffix_of(member.filename)
            else:
                break
        except StrclustError:
            raise
        except _DAMAGE as error:
            raise StrclustError(
                f"{name} is a damaged {packing or 'zip or workbook'} file ({error}). Copy or save it again."
            ) from None
    return data, suffix


def require_room(size: int, name: str) -> None:
    """Refuse a file of `size` unpacked bytes that cannot be read into the free memory."""
    memory.require(_MEMORY_A_BYTE * size, f"Reading {name}", "Split the file, or use --spark.")


def _read(file: IO[bytes], name: str) -> bytes:
    unpacked = io.BytesIO()
    with file:
        while unpacked.write(file.read(_STEP)):
            require_room(unpacked.tell(), name)
    return unpacked.getvalue()


def _only_table(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """Return the one table of an archive, passing over a read-me and what a Mac adds."""
    for part in _DOCUMENT_PARTS.keys() & archive.namelist():
        raise foreign(name, _DOCUMENT_PARTS[part])
    files = [
        file
        for file in archive.infolist()
        if not file.is_dir() and not PurePosixPath(file.filename).name.startswith(".")
    ]
    tables = [file for file in files if suffix_of(file.filename) in READ]
    tables = [
        file for file in tables if not re.search(r"(?i)(read.?me|licen[cs]e)\.txt$", file.filename)
    ] or files
    if {"index.json", "clusters.parquet"} <= {file.filename for file in files}:
        raise StrclustError(
            f"{name} is a saved index, not a table. It goes first: strclust match {name} FILE"
        )
    if len(tables) != 1:
        listed = ", ".join(f'"{file.filename}"' for file in tables[:5]) + ", ..." * (len(tables) > 5)
        raise StrclustError(
            f"{name} is a zip archive of several files: {listed}. Unpack it, and name those to read."
            if tables
            else f"{name} is an empty zip archive."
        )
    if tables[0].flag_bits & 1:
        raise StrclustError(f"{name} is a zip archive with a password. Unpack it first.")
    return tables[0]

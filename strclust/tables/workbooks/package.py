"""Find the parts of an .xlsx file, which is a zip archive of XML."""

import io
import posixpath
import zipfile
from functools import cached_property
from typing import IO
from xml.etree.ElementTree import Element, parse


class Package:
    """An open .xlsx file. Some programs misspell the names of its parts, and Excel lets them."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._names = {_plain(name): name for name in self._zip.namelist()}

    def __contains__(self, part: str) -> bool:
        return _plain(part) in self._names

    def open(self, part: str) -> IO[bytes]:
        return self._zip.open(self.stored_name(part))

    def stored_name(self, part: str) -> str:
        return self._names[_plain(part)]

    def xml(self, part: str) -> Element:
        with self.open(part) as file:
            return parse(file).getroot()

    @cached_property
    def sheets(self) -> dict[str, str]:
        """The part of each sheet, by its title."""
        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("xl", link.attrib["Target"].replace("\\", "/")))
            for link in self.xml("xl/_rels/workbook.xml.rels")
        }
        return {
            sheet.attrib["name"]: targets[link].lstrip("/")
            for sheet in self.xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id") and link in targets
        }


def _plain(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()

"""Save a figure, the same way every time."""

import warnings
from os import PathLike
from pathlib import Path
from typing import BinaryIO

lazy import matplotlib
lazy from matplotlib.figure import Figure

from strclust.errors import StrclustError, check_type
from strclust.runtime import progress

# With no date inside, one figure gives one file.
FORMATS: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}
DPI, MOST_PIXELS = 120, 32_000


def picture_format(path: str | PathLike[str]) -> str:
    """Return the format that a picture's name asks for.

    >>> picture_format("tree.SVG")
    'svg'
    """
    check_type("path", path, str | PathLike, "a file's name")
    if (suffix := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise StrclustError(f"Cannot draw a picture as {path}. End the name in .svg, .png or .pdf.")
    return suffix


def save(figure: Figure, file: str | PathLike[str] | BinaryIO, kind: str) -> None:
    """Write a figure in one of the `FORMATS`."""
    dpi = min(DPI, MOST_PIXELS / figure.get_figheight())
    # In an SVG the names stay text: they can be searched, and the viewer finds a font for any script.
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "strclust"}),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        figure.savefig(file, format=kind, dpi=dpi, metadata=FORMATS[kind])
    if kind != "svg" and any("missing from font" in str(warning.message) for warning in caught):
        progress.note(
            "The font lacks some of these letters, which show as boxes. An .svg file shows them all."
        )

"""Line up the columns of stacked files that call them by different names, as `link` pairs them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from strclust.engine.listing import Listing, by_place
from strclust.engine.shards import Frame
from strclust.errors import StrclustError
from strclust.fields.inference.schema import draw_sample
from strclust.jobs.choices import content_names
from strclust.matching import Settings
from strclust.matching.layout import link_schema
from strclust.runtime import progress
from strclust.tables import SOURCE_COLUMN
from strclust.tables.stacking import continued


def line_up(listing: Listing, settings: Settings) -> tuple[Listing, Settings]:
    """Where a file lacks a column but has it under another name, copy its cells there and compare those.

    The file's own column stays in the result, so a wrong pairing loses nothing.
    """
    by_lack: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for part in listing.layout.empty.source.parts:
        by_lack[part.lacks].append(part.name)
    if len(by_lack) < 2:
        return listing, settings

    copies, kinds = dict[str, str](), dict[str, str]()
    seen, *others = (_sample(listing, files, lacks) for lacks, files in by_lack.items())
    for files, sample in zip(list(by_lack.values())[1:], others, strict=True):
        sample = sample.rename({own: to for own, to in copies.items() if own in sample and to not in sample})
        pairs, parts = _counterparts(seen, sample, listing.size, settings)
        seen = draw_sample(pl.concat([seen, sample.rename(pairs)], how="diagonal").fill_null(""))
        copies, kinds = copies | pairs, parts | kinds
        if paired := ", ".join(f'"{own}" as "{to}"' for own, to in pairs.items()):
            progress.note(f"  Compared {paired} in {', '.join(files)}.")
    settings = _without(replace(settings, kinds=kinds | dict(settings.kinds)), copies)
    return _with_copies(listing, copies) if copies else listing, settings


def _sample(listing: Listing, files: Sequence[str], lacks: Sequence[str]) -> Frame:
    layout = listing.layout
    names = [name for name in content_names(layout.empty) if name not in lacks]
    own = pl.col(SOURCE_COLUMN).is_in(files)
    return listing.rows.map(lambda rows: layout.text(rows).filter(own)[names]).reduce(draw_sample)


def _counterparts(
    left: Frame, right: Frame, rows: int, settings: Settings
) -> tuple[dict[str, str], dict[str, str]]:
    """Among the columns that only one side has, return the left one that each right one continues.

    Also return the kinds of those that meet in a field instead, as a full name does a first and a last name.
    """
    lefts, rights = set(left.columns) - set(right.columns), set(right.columns) - set(left.columns)
    if not (lefts and rights and len(left) and len(right)):
        return {}, {}
    try:
        stacking = link_schema(left, right, (rows, rows), settings)
    except StrclustError:  # The two have nothing in common.
        return {}, {}
    pairs = {own: to for own, to in stacking.right_names.items() if own in rights and to in lefts}
    unpaired = (lefts | rights) - {*pairs, *pairs.values()}
    sides = stacking.left_columns, stacking.right_columns
    fields = set.intersection(*({c.field for c in side if c.name in unpaired} for side in sides)) - {None}
    return pairs, {c.name: c.kind for side in sides for c in side if c.name in unpaired and c.field in fields}


def _with_copies(listing: Listing, copies: Mapping[str, str]) -> Listing:
    layout = listing.layout

    def filled(rows: Frame) -> Frame:
        return by_place(continued(layout.table(rows), copies)).with_columns(rows["row"])

    whole = None if layout.whole is None else continued(layout.whole, copies)
    lined_up = replace(layout, empty=continued(layout.empty, copies), whole=whole)
    return replace(listing, layout=lined_up, rows=listing.rows.map(filled).keep())


def _without(settings: Settings, copies: Mapping[str, str]) -> Settings:
    """Return settings in which what the user said of a copied column holds for the one that it continues."""

    def moved(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(copies.get(name, name) for name in names))

    return replace(
        settings,
        columns=moved(settings.columns),
        ignore=(*settings.ignore, *copies),
        kinds={copies.get(name, name): kind for name, kind in settings.kinds.items()},
        within=moved(settings.within),
        distinct=moved(settings.distinct),
        known=settings.known and copies.get(settings.known, settings.known),
    )

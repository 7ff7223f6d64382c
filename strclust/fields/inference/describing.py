"""Find the columns that are not the subject's own, yet help to tell one subject from another."""

import numpy as np

from strclust.fields.inference.agreement import RowPairs, agreement
from strclust.fields.inference.headers import AMOUNT, VARIANT, is_one_hint, roles
from strclust.fields.inference.identifying import ADDRESS_PARTS, POSITION
from strclust.fields.inference.kinds import KINDS, MEASURE
from strclust.fields.inference.subject import CONTACTS, PERSON, THING
from strclust.fields.inference.sure_pairs import (
    ALWAYS,
    ENOUGH,
    FAINT,
    HELPFUL,
    NEARLY_ALWAYS,
    SAME_NAME,
    SIGNIFICANT,
    STEADY,
    SurePairs,
)
from strclust.fields.kinds.dates import PARTS

MOST_DESCRIPTIONS, MOST_BESIDE_CONTACTS = 8, 3  # more add time and little evidence
REPEATS = 0.85  # the kappa, on rows that share another column's value, from which a column only repeats it
COARSE, NEARLY_CONSTANT = 0.1, 0.8  # how often strangers agree in such a column
MOST_VARIANTS = 100  # different values of a label that tells neighbours apart
SIZES_A_ROW = 0.4  # a figure with more different values than this is measured, not chosen from a range


def describing_columns(table: SurePairs, own: list[str]) -> dict[str, str]:
    """Return the kinds of the columns that earn a place beside the subject's `own`."""
    full = [name for name in own if 2 * table.profiles[name].filled > table.profiles[name].sampled]
    contacts = any(table.kinds[name] in (*CONTACTS, *ADDRESS_PARTS, "birth date") for name in full)
    others = [name for name in table.kinds if name not in own and not table.profiles[name].is_constant]
    if not others:
        return {}
    if contacts:
        variants = dict.fromkeys(_parting_neighbours(table, others), "variant")
    else:
        variants = {name: _as_variant(table, name) for name in others if _is_variant(table, name)}
    steady = [name for name in others if name not in variants and _describes(table, name, contacts)]
    known = [*variants, *(name for name in own if table.kinds[name] in ADDRESS_PARTS)]
    kept = _unrepeated(table, steady, known, MOST_BESIDE_CONTACTS if contacts else MOST_DESCRIPTIONS)
    return variants | {name: _as_description(table, name) for name in kept}


def _is_variant(table: SurePairs, name: str) -> bool:
    """Say whether a column tells apart things of one name, as a pack size does."""
    if table.subject.sort == PERSON or AMOUNT in roles(name):
        return False
    if table.subject.sort != THING and table.recurring and table.profiles[name].distinct > MOST_VARIANTS:
        return False  # the weight of each delivery
    headed = VARIANT in roles(name) and (table.subject.sort == THING or is_one_hint(name))  # not "Order size"
    if headed or table.profiles[name].matching(MEASURE) >= 0.7:
        return True
    # Each name is listed once in each size, so its rows agree less than strangers do.
    found = table.stability(name)
    shunned = found.chance > 0 and found.kappa < -SIGNIFICANT * found.noise
    listed = table.kinds[name] in ("number", "category") and table.profiles[name].distinct < MOST_VARIANTS
    return table.subject.sort == THING and listed and shunned


def _as_variant(table: SurePairs, name: str) -> str:
    """Only a figure from a range is a size: words vary, and two tables round figures differently."""
    column = table.profiles[name]
    ranged = table.short or column.distinct <= SIZES_A_ROW * column.filled
    sized = not table.linking and ranged and column.matching(rf"{MEASURE}|[\d.,]+") >= 0.7
    return "size" if sized else _as_description(table, name)


def _parting_neighbours(table: SurePairs, names: list[str]) -> list[str]:
    """Return the label, if any, that duplicates keep and that tells apart the bodies at one address."""
    if table.street is None or table.subject.sort == PERSON or table.linking or table.short:
        return []
    pairs, alike = table.sharing(table.street)
    neighbours = pairs.only(alike < NEARLY_ALWAYS)
    if len(neighbours.left) < max(ENOUGH, len(pairs.left) / 5):
        return []
    parted = {
        name: np.mean(agreement(table.sample[name], "category", neighbours) == 0)
        for name in names
        if table.kinds[name] in ("category", "number")
        and table.profiles[name].distinct < MOST_VARIANTS
        and table.stability(name).shrunk(0.0, 0.5) >= ALWAYS
    }
    return [name for name in sorted(parted, key=parted.__getitem__)[-1:] if parted[name] >= HELPFUL]


def _describes(table: SurePairs, name: str, contacts: bool) -> bool:
    """Say whether a column is steady enough.

    Beside contacts or a firm's name, a column that often changes does more harm than good. A title or a
    person's name alone needs whatever help there is, unless each row is a transaction.
    """
    if table.kinds[name] in (*POSITION, "house number", "unit"):
        return False
    if table.linking:
        return table.kappa(name) > (HELPFUL if contacts else FAINT)
    if table.kinds[name] == "state or country" and not (contacts or table.recurring):
        return table.kappa(name) >= FAINT  # Namesakes lower its kappa, and it is what tells them apart.
    lenient = not (contacts or table.recurring) and table.subject.sort in (PERSON, THING)
    cited = table.subject.sort == THING and table.kinds[name] in ("text", "organisation", "year")
    if lenient or (cited and not contacts):
        return table.kappa(name) >= (HELPFUL if lenient else 0.5)
    found = table.stability(name)
    if not table.short and found.chance > NEARLY_CONSTANT:
        return False
    if table.recurring and table.subject.sort != PERSON and found.chance > COARSE:
        return contacts and found.shrunk(0.0, 1.0) >= ALWAYS  # Namesakes would mostly share it.
    return table.kappa(name) >= STEADY


def _unrepeated(table: SurePairs, names: list[str], known: list[str], most: int) -> list[str]:
    """Return the most telling of these columns, less those that repeat one, as a county does a town."""
    if table.short or not names:
        return names[:MOST_DESCRIPTIONS]

    def worth(name: str) -> float:
        column = table.profiles[name]
        return table.kappa(name) * (1 - table.stability(name).chance) * column.filled / column.sampled

    def strangers_sharing(name: str) -> RowPairs:
        pairs, alike = table.sharing(name)
        return pairs.only(alike < SAME_NAME)

    kept: list[str] = []
    groups = [strangers_sharing(name) for name in known]
    for name in sorted(names, key=worth, reverse=True):
        found = (table.on(name, pairs) for pairs in groups)
        if len(kept) < most and not any(f.pairs >= ENOUGH and f.kappa >= REPEATS for f in found):
            kept.append(name)
            groups.append(strangers_sharing(name))
    return kept


def _as_description(table: SurePairs, name: str) -> str:
    """Return the kind by which a column is compared when it only describes the subject."""
    kind = table.kinds[name]
    if kind in ("identifier", "postcode", "phone", "mail", "web address"):
        return "category"
    if (kind == "number" and table.numbers_are_codes) or (kind in PARTS and table.subject.sort == PERSON):
        return "category"
    if kind == "birth date":
        return "date"
    return "text" if KINDS[kind].field in ("name", "address") else kind

"""Find the columns that are the subject's own: its contacts, its numbers and its personal details."""

from collections.abc import Mapping, Set
from functools import partial

import numpy as np

from strclust.fields.inference.agreement import agreement, strangers
from strclust.fields.inference.headers import OFFICIAL, SUBJECT, hints, roles
from strclust.fields.inference.kinds import has_amounts
from strclust.fields.inference.profile import PROFILED
from strclust.fields.inference.subject import AREAS, CONTACTS, OWN_VARIETY, PERSON, is_plain_to_see
from strclust.fields.inference.sure_pairs import (
    ENOUGH,
    FAINT,
    HELPFUL,
    NEARLY_ALWAYS,
    SAME_NAME,
    STEADY,
    USUAL,
    SurePairs,
)
from strclust.fields.kinds.dates import PARTS

MOST_OF_A_KIND = 4  # more add time and little evidence
ADDRESS_PARTS = ("house number", "unit", "place", "postcode")
POSITION = ("latitude", "longitude", "coordinates")


def identifying_columns(table: SurePairs, said: Set[str]) -> list[str]:
    """Return the subject's own columns, and those that the user has `said` are to be compared."""
    needed = _needed(table, [name for name in table.kinds if name in said or _identifies(table, name)])
    return [name for name in table.kinds if name in said or name in needed]


def name_suffices(table: SurePairs, earned: Mapping[str, str]) -> bool:
    """Say whether a body's name does better alone than beside the columns of these kinds.

    A firm that has moved is still one firm, and a column that is mostly blank helps too few rows.
    """
    if table.short or table.linking or table.subject.sort == PERSON:
        return False
    contacts = [name for name, kind in earned.items() if kind in (*CONTACTS, "web address")]
    if any(table.kinds[name] in hints(name) or not table.profiles[name].is_sparse for name in contacts):
        return False
    return all(table.profiles[name].is_sparse for name in earned) or table.unique_names


def _identifies(table: SurePairs, name: str) -> bool:
    kind, personal = table.kinds[name], table.subject.sort == PERSON
    if kind in (*CONTACTS, *ADDRESS_PARTS) and _one_name_fills(table):
        return not table.profiles[name].is_constant
    if _is_trusted(table, name):
        return not _is_refuted(table, name)
    if table.profiles[name].is_constant:
        return False
    if kind == "identifier" or (kind == "web address" and personal):
        return table.kappa(name) >= HELPFUL and _is_own_number(table, name, 0.5 if table.short else STEADY)
    if kind in PARTS:
        return personal and table.kappa(name) >= (STEADY if table.recurring else HELPFUL)
    own = kind == "postcode" or (kind in (*CONTACTS, "web address") and table.is_varied(name))
    return own and table.kappa(name) >= (USUAL if table.recurring else HELPFUL)


def _one_name_fills(table: SurePairs) -> bool:
    """Say whether most random pairs have one name. A column then agrees on sure pairs only as on those."""
    if table.short:
        return False
    alike = agreement(table.keys, "name", strangers(len(table.sample), table.sides).only(slice(50)))
    return bool(np.mean(alike >= STEADY) > 0.5) if len(alike) else False


def _gap(table: SurePairs, a: str, b: str) -> int:
    order = list(table.profiles)
    return abs(order.index(a) - order.index(b))


def _near(table: SurePairs, name: str, kind: str) -> list[str]:
    return [other for other, own in table.kinds.items() if own == kind and _gap(table, name, other) <= 2]


def _is_trusted(table: SurePairs, name: str) -> bool:
    """Say whether a column's kind alone shows that it identifies, with no pairs to prove it."""
    column, kind = table.profiles[name], table.kinds[name]
    if kind in CONTACTS:
        return table.is_own_contact(name)
    if kind in ADDRESS_PARTS:
        plain = kind in hints(name) or (kind == "place" and is_plain_to_see(column, kind))
        beside = any(map(table.is_own_contact, _near(table, name, "address")))
        return beside or (plain and (table.street is not None or not column.is_constant))
    if kind == "identifier":
        return OFFICIAL in roles(name) and _is_own_number(table, name, 0.5)
    if kind in POSITION:
        return table.street is None and not column.is_constant
    if table.subject.sort == PERSON and kind in PARTS:
        years = _near(table, name, "year") if kind != "year" else [name]
        return any(SUBJECT in roles(year) or table.profiles[year].within(1000, 1999) >= 0.5 for year in years)
    return table.subject.sort == PERSON and kind in ("birth date", "sex")


def _is_refuted(table: SurePairs, name: str) -> bool:
    """Say whether a column that looks like the subject's is the transaction's or another party's."""
    kind = table.kinds[name]
    if kind == "mail" or (kind in ("phone", "birth date", "sex") and kind in hints(name)):
        return False  # These have more spellings than `agreement` sees through.
    (kappa, pairs, chance), confirmed = table.stability(name), int(table.confirmed(name).sum())
    if pairs < ENOUGH or (kind == "address" and chance > 0.5):  # One subject fills the list.
        return False
    if kind in (*ADDRESS_PARTS, *POSITION) and table.subject.sort != PERSON:
        if table.recurring or confirmed >= ENOUGH:
            return kappa < (USUAL if table.recurring else 0.5)
        # Beside amounts, a town that never stays with a name is where the money was spent.
        return kappa < FAINT and table.street is None and has_amounts(table.profiles, table.kinds)
    if kind == "postcode" and kind not in hints(name) and kappa < FAINT:  # a count, of that length
        return True
    if kind == "address" and _has_several_doors(table, name):
        return True
    # A few confirmed pairs may be fathers and sons, who differ in all else.
    many = 10 * confirmed >= min(len(table.sample), PROFILED)
    if table.recurring and kind != "address":
        return kappa < (0.5 if kind in ADDRESS_PARTS and table.street is None else FAINT)
    return many and kappa < FAINT


def _has_several_doors(table: SurePairs, street: str) -> bool:
    """Say whether recurring bodies give several streets in one postcode. A chain's branches lie apart."""
    kappa = table.stability(street).kappa
    if not table.recurring or table.subject.sort == PERSON or kappa >= NEARLY_ALWAYS:
        return False
    postcodes = [table.stability(name).kappa for name, kind in table.kinds.items() if kind == "postcode"]
    # Where names are spelt in many ways, the street is still needed to bring them together.
    pairs, _ = table.sharing(street)
    spelt_alike = (table.keys[pairs.left] == table.keys[pairs.right]).sum() >= STEADY * len(pairs.left)
    return bool(spelt_alike) and 3 * (1 - max(postcodes, default=0)) < 1 - kappa


def _is_own_number(table: SurePairs, name: str, least: float) -> bool:
    """Say whether a code stands for one subject, and not for its district or its parent."""
    _, names = table.sharing(name, every=True)
    return len(names) < (3 if table.short else ENOUGH) or bool(np.mean(names >= SAME_NAME) >= least)


def _needed(table: SurePairs, names: list[str]) -> list[str]:
    """Return these columns, less second addresses and others that one of their kind makes needless."""
    kept: list[str] = []
    for kind in sorted({table.kinds[name] for name in names}, key=lambda kind: (kind != "address", kind)):
        peers = _steadiest(table, [name for name in names if table.kinds[name] == kind])
        street = next((name for name in kept if table.kinds[name] == "address"), None)
        peers.sort(key=partial(_rank, table, street))
        if kind not in ("address", *ADDRESS_PARTS, *PARTS, *POSITION):
            kept += peers[:MOST_OF_A_KIND]
            continue
        chosen = peers[:1]
        for name in sorted(peers[1:], key=partial(_gap, table, peers[0])):
            in_lines = kind == "address" or (kind == "place" and kind in hints(name))
            next_line = in_lines and any(_gap(table, name, other) == 1 for other in chosen)
            if next_line or _fills_in(table, name, peers[0]):
                chosen.append(name)
        kept += chosen
    return kept


def _steadiest(table: SurePairs, names: list[str]) -> list[str]:
    """Return those of these like columns that stay with a recurring subject: its own, not its buyer's."""
    if len(names) < 2 or not table.recurring:
        return names
    found = {name: table.on_equal_names(name) for name in names}
    kappas = {name: kappa for name, (kappa, pairs, _) in found.items() if pairs >= ENOUGH}
    return [name for name in names if kappas.get(name, 1) >= max(kappas.values(), default=0) - FAINT]


def _rank(table: SurePairs, street: str | None, name: str) -> tuple[float, ...]:
    """Order the columns of one kind: the full, the clearly headed, and those nearest the street first."""
    column, kind = table.profiles[name], table.kinds[name]
    away = _gap(table, name, street) if street and kind in ADDRESS_PARTS else 0
    varied = kind != "address" or column.distinct > OWN_VARIETY * column.filled
    fullness, finest = round(3 * column.filled / column.sampled), column.distinct * (kind in AREAS)
    return -fullness, not varied, kind not in hints(name)[:1], max(away, 3), -finest


def _fills_in(table: SurePairs, name: str, main: str) -> bool:
    """Say whether a column is mostly filled where another is blank, as in two files stacked."""
    own, other = (table.sample[column].head(PROFILED).fill_null("") != "" for column in (name, main))
    return bool(2 * (own & other).sum() <= own.sum())

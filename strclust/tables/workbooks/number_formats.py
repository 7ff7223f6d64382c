"""Show a workbook's numbers as the sheet does, unless that hides digits."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*]|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|<|>=|>)(\d+)]")
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=99, rounding=ROUND_HALF_UP)


def show_number(value: float, code: str) -> str:
    """Return a number under a format code. No digit is rounded away, and long numbers keep them all.

    >>> show_number(754, "00000"), show_number(5550112, "000-0000"), show_number(-1234.5, "#,##0.00")
    ('00754', '555-0112', '-1,234.50')
    """
    plain = str(int(value)) if abs(value) < 1e30 and value == int(value) else f"{value:.15g}"
    if code == "General" or not abs(value) < 1e30:
        return plain
    section, signed = _section(code, value)
    if (layout := _number_layout(code, section)) is None:
        return plain
    exact = Decimal(plain).copy_abs() * layout.scale
    if (rounded := exact.quantize(layout.step, context=_ROUNDING)) != exact:
        return plain
    whole, _, part = f"{rounded:f}".partition(".")
    shown, slots, needed = list(layout.literals), layout.slots, len(part.rstrip("0"))
    for place, at in enumerate(layout.decimals):
        shown[at] = part[place] if shown[at] == "0" or place < needed else ""
    digits = whole.lstrip("0").zfill(layout.fewest_digits)
    if layout.grouped:
        shown[slots[0] : slots[-1] + 1] = [f"{int(digits):,}" if digits else ""]
    elif slots:
        for at in slots[:0:-1]:
            shown[at], digits = digits[-1:], digits[:-1]
        shown[slots[0]] = digits
    else:
        shown.insert(layout.point, digits)
    return ("-" if signed and value < 0 else "") + "".join(shown).strip()


class _NumberLayout(NamedTuple):
    """Where a format puts the digits among its `literals`: before the point in `slots`, then `decimals`."""

    literals: list[str]
    slots: list[int]
    point: int
    decimals: list[int]
    fewest_digits: int
    grouped: bool
    scale: int
    step: Decimal


@cache
def _number_layout(code: str, section: int) -> _NumberLayout | None:
    """Return None for a format that has no digits, or is a fraction, scientific or in thousands."""
    tokens = _sections(code)[section]
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    if not places or ("/" in tokens and "?" in tokens) or "E" in tokens or "e" in tokens:
        return None
    if "," in tokens[places[-1] :]:
        return None
    # Several points are punctuation, as in a phone number.
    point = tokens.index(".") if tokens.count(".") == 1 else len(tokens)
    slots, decimals = [at for at in places if at < point], [at for at in places if at > point]
    return _NumberLayout(
        [_literal(token) for token in tokens],
        slots,
        point,
        decimals,
        fewest_digits=len("".join(tokens[at] for at in slots).lstrip("#?")),
        grouped=bool(slots) and "," in tokens[slots[0] : slots[-1]],
        scale=100 ** tokens.count("%"),
        step=Decimal(10) ** -len(decimals),
    )


def _section(code: str, value: float) -> tuple[int, bool]:
    """Return which part of a code applies to `value`, and whether a minus sign must be added."""
    sections = _sections(code)
    if len(sections) > 1 and (condition := _CONDITION.search(code)):
        sign, bound = condition[1], int(condition[2])
        holds = ("=" in sign and value == bound) or (value < bound if "<" in sign else value > bound)
        return 0 if holds else 1, True
    if value < 0 and len(sections) > 1 and {"-", "(", "\\-", "\\("} & set(sections[1]):
        return 1, False
    return 0, True


@cache
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency sign and its locale.
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # A colour, a condition or padding.
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')

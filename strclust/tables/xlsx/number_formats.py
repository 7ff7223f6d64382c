"""Show a workbook's numbers and dates as the sheet does."""

import calendar
import datetime
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*]|am/pm|a/p|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|<|>=|>)(\d+)]")
# These follow the reader's own regional settings, so no spelling is the sheet's: ISO is never misread.
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_PLACES = ("0", "#", "?")
_ROUNDING = Context(prec=99, rounding=ROUND_HALF_UP)
_DATE_WORDS: dict[str, Callable[[datetime.datetime], object]] = {
    "short_year": lambda moment: moment.year % 100,
    "month": lambda moment: calendar.month_name[moment.month],
    "weekday": lambda moment: calendar.day_name[moment.weekday()],
    "dial": lambda moment: (moment.hour - 1) % 12 + 1,
    "half": lambda moment: "AP"[moment.hour >= 12],
}


def show_number(value: float, code: str) -> str:
    """Return a number under a format code. Long numbers keep every digit.

    >>> show_number(754, "00000"), show_number(5550112, "000-0000"), show_number(-1234.5, "#,##0.00")
    ('00754', '555-0112', '-1,234.50')
    """
    section, signed = _section(code, value)
    layout = _number_layout(code, section)
    if layout is None or abs(value) > 1e30:
        return str(int(value)) if value == int(value) and abs(value) < 1e30 else f"{value:.15g}"
    rounded = (Decimal(repr(abs(value))) * layout.scale).quantize(layout.step, context=_ROUNDING)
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
    """Return None for a format that has no digits, or is a fraction or scientific."""
    tokens = _sections(code)[section]
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    if not places or ("/" in tokens and "?" in tokens) or "E" in tokens or "e" in tokens:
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


def show_date(value: datetime.datetime, code: str) -> str:
    """Return a date or a time under a format code.

    >>> show_date(datetime.datetime(1985, 7, 2, 14, 5), "dd/mm/yyyy h:mm AM/PM")
    '02/07/1985 2:05 PM'
    """
    template, spelt = _date_template(code)
    words = {name: _DATE_WORDS[name](value) for name in spelt}
    return template.format(value, **words).strip()


@cache
def _date_template(code: str) -> tuple[str, list[str]]:
    """Return a template for `str.format` that takes a date, and which of `_DATE_WORDS` it also needs."""
    tokens = _sections(_REGIONAL_DATES.get(code, code))[0]
    lower = [token.lower() for token in tokens]
    parts = [at for at, token in enumerate(lower) if token[0] in "ymdhs"]
    hour = "dial" if "am/pm" in lower or "a/p" in lower else "0.hour"
    shown = [
        {"am/pm": "{half}M", "a/p": "{half}"}.get(token) or re.sub("[{}]", r"\g<0>\g<0>", _literal(original))
        for token, original in zip(lower, tokens, strict=True)
    ]
    letters = " " + "".join(lower[at][0] for at in parts) + " "
    for order, at in enumerate(parts, 1):
        letter, size = letters[order], len(lower[at])
        if letter == "y":
            field = "0.year:04" if size > 2 else "short_year:02"
        elif letter in "md" and size > 2:
            field = ("month" if letter == "m" else "weekday") + ":.3" * (size == 3)
        else:
            month = "0.minute" if letters[order - 1] == "h" or letters[order + 1] == "s" else "0.month"
            field = {"m": month, "d": "0.day", "h": hour, "s": "0.second"}[letter] + f":0{size}"
        shown[at] = "{" + field + "}"
    template = "".join(shown)
    return template, [name for name in _DATE_WORDS if "{" + name in template]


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

"""Show a workbook's numbers and dates as the sheet does."""

import calendar
import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^]]*]|am/pm|a/p|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|<|>=|>)(\d+)]")
# These follow the reader's own regional settings, so no spelling is the sheet's: ISO is never misread.
_REGIONAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_PLACES = ("0", "#", "?")


def show_number(value: float, code: str) -> str:
    """Return a number under a format code. Long numbers keep every digit.

    >>> show_number(754, "00000"), show_number(5550112, "000-0000"), show_number(-1234.5, "#,##0.00")
    ('00754', '555-0112', '-1,234.50')
    """
    tokens, signed = _section(code, value)
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    fraction = "/" in tokens and "?" in tokens
    if not places or fraction or "E" in tokens or "e" in tokens or abs(value) > 1e30:
        return str(int(value)) if value == int(value) and abs(value) < 1e30 else f"{value:.15g}"
    # Several points are punctuation, as in a phone number.
    point = tokens.index(".") if tokens.count(".") == 1 else len(tokens)
    decimals = [at for at in places if at > point]
    scaled = Decimal(repr(abs(value))) * 100 ** tokens.count("%")
    rounded = scaled.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=99))
    whole, _, part = f"{rounded:f}".partition(".")
    shown = [_literal(token) for token in tokens]
    for at, digit, needed in zip(decimals, part, range(len(part)), strict=True):
        shown[at] = digit if tokens[at] == "0" or needed < len(part.rstrip("0")) else ""
    slots = [at for at in places if at < point]
    digits = whole.lstrip("0").zfill(len("".join(tokens[at] for at in slots).lstrip("#?")))
    if slots and "," in tokens[slots[0] : slots[-1]]:
        shown[slots[0] : slots[-1] + 1] = [f"{int(digits):,}" if digits else ""]
    elif slots:
        for at in reversed(slots[1:]):
            shown[at], digits = digits[-1:], digits[:-1]
        shown[slots[0]] = digits
    else:
        shown.insert(point, digits)
    return ("-" if signed and value < 0 else "") + "".join(shown).strip()


def show_date(value: datetime.datetime, code: str) -> str:
    """Return a date or a time under a format code.

    >>> show_date(datetime.datetime(1985, 7, 2, 14, 5), "dd/mm/yyyy h:mm AM/PM")
    '02/07/1985 2:05 PM'
    """
    tokens = _sections(_REGIONAL_DATES.get(code, code))[0]
    lower = [token.lower() for token in tokens]
    parts = [at for at, token in enumerate(lower) if token[0] in "ymdhs"]
    hour = (value.hour - 1) % 12 + 1 if "am/pm" in lower or "a/p" in lower else value.hour
    shown = [
        "AP"[value.hour >= 12] + "M" * (token == "am/pm") if token in ("am/pm", "a/p") else _literal(original)
        for token, original in zip(lower, tokens, strict=True)
    ]
    letters = " " + "".join(lower[at][0] for at in parts) + " "
    for order, at in enumerate(parts, 1):
        letter, size = letters[order], len(lower[at])
        if letter == "y":
            shown[at] = f"{value.year:04}"[0 if size > 2 else 2 :]
        elif letter in "md" and size > 2:
            word = calendar.month_name[value.month] if letter == "m" else calendar.day_name[value.weekday()]
            shown[at] = word[:3] if size == 3 else word
        else:
            minutes = letters[order - 1] == "h" or letters[order + 1] == "s"
            month = value.minute if minutes else value.month
            shown[at] = str({"m": month, "d": value.day, "h": hour, "s": value.second}[letter]).zfill(size)
    return "".join(shown).strip()


def _section(code: str, value: float) -> tuple[list[str], bool]:
    """Return the part of a code that applies to `value`, and whether a minus sign must be added."""
    sections = _sections(code)
    if len(sections) > 1 and (condition := _CONDITION.search(code)):
        sign, bound = condition[1], int(condition[2])
        holds = ("=" in sign and value == bound) or (value < bound if "<" in sign else value > bound)
        return sections[0 if holds else 1], True
    if value < 0 and len(sections) > 1 and {"-", "(", "\\-", "\\("} & set(sections[1]):
        return sections[1], False
    return sections[0], True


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

"""The one error that a user can cause, and help in wording it."""

from collections.abc import Iterable
from reprlib import repr as brief
from typing import Any


class StrclustError(ValueError):
    """A bad call or bad input. The message names the cause and, where there is one, the fix."""


def check_type(name: str, value: object, kind: Any, wanted: str) -> None:
    """Raise unless an argument is an instance of `kind`, which `wanted` puts in words.

    >>> check_type("names", 3, list | None, "a list")
    Traceback (most recent call last):
    strclust.errors.StrclustError: names must be a list, not 3.
    """
    if not isinstance(value, kind):
        raise StrclustError(f"{name} must be {wanted}, not {brief(value)}.")


def suggest(given: str, choices: Iterable[str]) -> str:
    """Return a sentence that points from a name that does not exist to those that do.

    >>> suggest("Adress", ["Name", "Address"])
    'Did you mean "Address"?'
    >>> suggest("colour", ["Name", "Address"])
    'Choose from: Name, Address.'
    """
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(given.lower(), by_lower_case, n=1):
        return f'Did you mean "{by_lower_case[close[0]]}"?'
    names = list(by_lower_case.values())
    return f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else '.'}"

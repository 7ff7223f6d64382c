"""The one error that a user can cause, and help in wording it."""

from collections.abc import Iterable


class StrclustError(ValueError):
    """A bad call or bad input. The message names the cause and, where there is one, the fix."""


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

"""American Soundex, by the rules of the US National Archives."""

import jellyfish

from strclust.phonetic.letters import latin_letters


def soundex(name: str) -> str:
    """Return the first letter and three digits; "" when `name` has no letters.

    >>> soundex("Ashcraft"), soundex("Van Nuys"), soundex("123")
    ('A261', 'V520', '')
    """
    if type(name) is str and name.isascii() and (letters := name.replace(" ", "")).isalpha():
        return jellyfish.soundex(letters)
    return jellyfish.soundex(latin_letters(name))

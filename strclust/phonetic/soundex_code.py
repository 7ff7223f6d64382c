"""American Soundex, by the rules of the US National Archives."""

import jellyfish

from strclust.phonetic.letters import latin_letters


def soundex(name: str) -> str:
    """Return the first letter and three digits; "" when `name` has no letters.

    >>> soundex("Ashcraft"), soundex("Van Nuys"), soundex("123")
    ('A261', 'V520', '')
    """
    plain = type(name) is str and name.isascii() and name.isalpha()
    return jellyfish.soundex(name if plain else latin_letters(name))

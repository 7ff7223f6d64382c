"""Spell words so that the rival romanisations of a name, or its forms in two scripts, come out the same."""

from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
import polars as pl

from strclust.arrays.hashing import SPREAD, Hashes
from strclust.fields.tokens.rewriting import by_rules, rewritten
from strclust.fields.tokens.splitting import Bytes, as_bytes
from strclust.runtime.jit import kernel

_LETTERS = np.arange(256, dtype=np.uint8)
# All vowels are one. So are the h, g and sh that Ukrainian, Russian and French spellings exchange.
_PATTERN = np.frombuffer(bytes.maketrans(b"eiougx", b"aaaahh"), np.uint8).copy()
# Each of these is how some language writes one letter of Russian, Greek or Arabic, or a Nordic vowel.
_NEUTRAL = {
    **dict.fromkeys(("schtsch", "chtch", "shch", "szcz", "sch", "sh", "sz", "zh"), "x"),
    **dict.fromkeys(("tsch", "tch", "cz", "ch", "kh"), "h"),
    **dict.fromkeys(("tz", "ts", "z"), "s"),
    **dict.fromkeys(("ck", "c", "q"), "k"),
    **dict.fromkeys(("dzh", "dj", "j", "y", "ee", "oi"), "i"),
    **dict.fromkeys(("ou", "oo", "ue"), "u"),
    **{"chr": "kr", "ph": "f", "th": "t", "dh": "d", "gh": "g", "w": "v", "x": "ks", "ae": "a", "oe": "o"},
}
_IN_PLACE = (
    (r"^(?:[ae]l|vande[rn]?)(.{4})", "${1}"),  # a particle that is written apart elsewhere
    (r"^[iyj]e|e[iyj]?e(v)", "e${1}"),
    (r"(.)yo(.)", "${1}e${2}"),
    (r"([aeiou])h$", "${1}"),
    (r"([eo])ff$", "${1}v"),
)
# Of Chinese or Korean in Latin letters.
SYLLABLE = r"(?:[zcs]h|hs|ts|kk|ss|[b-df-hj-np-tw-z])?[wy]?(?:[aeiou]{1,3})(?:ng|[nmklhg])?"
# The official spellings of Korean differ in these from those that people choose.
_EASTERN = {
    **dict.fromkeys(("woo", "wu", "eo", "oo", "ou"), "u"),
    **dict.fromkeys(("ee", "ui", "yi"), "i"),
    **{"shi": "si", "ch": "j", "oi": "oe", "k": "g", "p": "b", "t": "d", "r": "l"},
}
# The consonants that another script is likely to keep apart, once vowels and glides are gone.
_CLASSES = {"p": "bfv", "t": "d", "k": "cgqx", "s": "jz", "r": "l", "n": "m", "": "aeiouyhw"}
_CONSONANTS = {letter: kept for kept, letters in _CLASSES.items() for letter in letters}


def _undoubled(words: pl.Series) -> pl.Series:
    return words.str.replace_many({2 * letter: letter for letter in ascii_lowercase})


@cache
def _respellings() -> tuple[pl.Expr, pl.Expr]:
    longest_first = dict(sorted(_NEUTRAL.items(), key=lambda rule: -len(rule[0])))
    syllabic = pl.col("word").str.contains(f"^(?:{SYLLABLE}[bp]?){{1,2}}$")
    eastern = pl.when(syllabic).then(pl.col("word")).str.strip_chars_end("h")
    return (
        pl.col("placed").str.replace_many(longest_first, leftmost=True),
        eastern.str.replace_many(_EASTERN, leftmost=True).alias("eastern"),
    )


@kernel
def _hash(letters: Bytes, ends: Any, classes: Bytes, hashes: Hashes) -> None:
    """Hash the classes of each word's letters, taking a run of one class as one letter."""
    for word in range(len(hashes)):
        value, previous = np.uint64(0), 0
        for at in range(ends[word], ends[word + 1]):
            if classes[letters[at]] != previous:
                previous = classes[letters[at]]
                value = (value ^ value >> np.uint64(29) ^ np.uint64(previous)) * SPREAD
        hashes[word] = value


def spelling_keys(words: pl.Series) -> tuple[Hashes, Hashes, Hashes]:
    """Return three hashes of each word in lower-case ASCII, in which it no longer shows whose rules spelt it.

    The second keeps of the vowels only where they stand: Mohammed is Muhammad, but not Mahmud. The third is
    for Chinese and Korean names, and 0 for any other word.

    >>> neutral, _, _ = spelling_keys(pl.Series(["yuriy", "iurii", "juri", "yurko"]))
    >>> (neutral == neutral[0]).tolist()
    [True, True, True, False]
    >>> _, _, eastern = spelling_keys(pl.Series(["younghee", "yeonghui", "yeongho", "margaret"]))
    >>> (eastern == eastern[0]).tolist(), int(eastern[3])
    ([True, True, False, False], 0)
    """
    placed = rewritten(
        words, r"^(?:[ae]l|vande|[iyj]e)|e[iyj]?ev|.yo.|[aeiou]h$|[eo]ff$", by_rules(_IN_PLACE)
    )
    neutral, eastern = map(
        as_bytes, pl.DataFrame({"word": words, "placed": placed}).select_seq(_respellings())
    )
    keys = np.empty((3, len(words)), np.uint64)
    for key, text, classes in zip(
        keys, (neutral, neutral, eastern), (_LETTERS, _PATTERN, _LETTERS), strict=True
    ):
        _hash(*text, classes, key)
    return keys[0], keys[1], keys[2]


def consonant_skeletons(words: pl.Series) -> tuple[pl.Series, ...]:
    """Return rough keys of each word: its first consonants, the first that are surely heard, and the last.

    Hangul and kana add vowels and merge sounds, so only each consonant's class is kept.

    >>> [list(keys) for keys in consonant_skeletons(pl.Series(["farmer", "pameo"]))]
    [['prn', 'pn'], ['pn', 'pn'], ['pn', 'pn']]
    """
    classes = words.str.replace_all("c([eihy])", "s${1}").str.replace_many(_CONSONANTS)
    heard = _undoubled(classes.str.replace_all("[rs]", ""))
    last = _undoubled(classes.str.replace_all("r", "", literal=True)).str.tail(2)
    return _undoubled(classes).str.head(3), heard.str.head(2), last

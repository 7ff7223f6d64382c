"""Spell words so that the rival romanisations of a name, or its forms in two scripts, come out the same."""

from string import ascii_lowercase

import polars as pl

from strclust.fields.tokens.rewriting import replaced, rewritten

# Each of these is how some language writes one letter of Russian, Greek or Arabic, or a Nordic vowel.
_NEUTRAL = {
    **dict.fromkeys(("schtsch", "chtch", "shch", "szcz", "sch", "sh", "sz", "zh"), "x"),
    **dict.fromkeys(("tsch", "tch", "cz", "ch", "kh"), "h"),
    **dict.fromkeys(("tz", "ts", "z"), "s"),
    **dict.fromkeys(("ck", "c", "q"), "k"),
    **dict.fromkeys(("dzh", "dj", "j", "y", "ee"), "i"),
    **dict.fromkeys(("ou", "oo", "ue"), "u"),
    **{"chr": "kr", "ph": "f", "th": "t", "dh": "d", "gh": "g", "w": "v", "x": "ks", "ae": "a", "oe": "o"},
}
_IN_PLACE = (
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


def neutral_spellings(words: pl.Series) -> pl.Series:
    """Respell words in lower-case ASCII, so that whose rules romanised them no longer shows.

    >>> neutral_spellings(pl.Series(["yuriy", "iurii", "juri", "shcherbakov", "schtscherbakow"])).to_list()
    ['iuri', 'iuri', 'iuri', 'xerbakov', 'xerbakov']
    """
    words = rewritten(words, r"^[iyj]e|e[iyj]?ev|yo|h$|ff$", lambda some: replaced(some, _IN_PLACE))
    longest_first = dict(sorted(_NEUTRAL.items(), key=lambda rule: -len(rule[0])))
    return _undoubled(words.str.replace_many(longest_first, leftmost=True))


def eastern_spellings(words: pl.Series) -> pl.Series:
    """Do likewise for the words that could be a Chinese or Korean name, and blank the others.

    >>> eastern_spellings(pl.Series(["younghee", "yeonghui", "yeongho", "margaret"])).to_list()
    ['yunghi', 'yunghi', 'yungho', None]
    """
    rows = words.str.contains(f"^(?:{SYLLABLE}[bp]?){{1,2}}$").arg_true()
    respelt = words.gather(rows).str.strip_chars_end("h").str.replace_many(_EASTERN, leftmost=True)
    return words.clear(len(words)).scatter(rows, respelt)


def syllable_patterns(neutral: pl.Series) -> pl.Series:
    """Keep of their vowels only where they stand: Mohammed is Muhammad, but not Mahmud."""
    return _undoubled(_undoubled(neutral.str.replace_many(list("eiou"), ["a"])))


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

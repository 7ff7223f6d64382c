"""Made-up pairs of lists, of which one spells its names by ear in another script."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from anyascii import anyascii

from training.texts.lists import KnownList

_BY_EAR = {
    "ph": "f",
    "th": "t",
    "ck": "k",
    "ce": "se",
    "ci": "si",
    "qu": "kw",
    "x": "ks",
    "ee": "i",
    "oo": "u",
}
_ALPHABETS = (
    dict(zip("abcdefghijklmnopqrstuvwyz", "абкдефгхийклмнопкрстувуиз", strict=True))
    | {"sh": "ш", "ch": "ч", "j": "дж"},
    dict(zip("abcdefghijklmnopqrstuvwyz", "αβκδεφγχιζκλμνοπκρστυββιζ", strict=True))
    | {"b": "μπ", "d": "ντ", "u": "ου"},
)
_SYLLABLES = """アイウエオ カキクケコ ガギグゲゴ サシスセソ ザジズゼゾ タチツテト ダジズデド ナニヌネノ
ハヒフヘホ バビブベボ パピプペポ マミムメモ ラリルレロ ヤイユエヨ ワイウエオ"""
_KANA = dict(zip(["", *"kgsztdnhbpmryw"], _SYLLABLES.split(), strict=True))
_NEAREST_KANA = str.maketrans("lvfcqj", "rbhkkz")


def _in_kana(text: str) -> str:
    def syllable(found: re.Match[str]) -> str:
        consonant, vowel = found[1] or found[3] or "", found[2]
        if not vowel and consonant == "n":
            return "ン"
        return _KANA[consonant]["aiueo".index(vowel or ("o" if consonant in "td" else "u"))]

    return re.sub(r"([^\W\daiueo])?([aiueo])|([^\W\daiueo])", syllable, text.translate(_NEAREST_KANA))


def _respelt(text: str, script: int, rng: np.random.Generator) -> str:
    text = re.sub(
        "|".join(_BY_EAR), lambda found: _BY_EAR[found[0]], anyascii(text).lower().replace("_", " ")
    )
    text = re.sub(r"([a-z])\1|(?<=[a-z]{3})e\b", r"\1", text)
    text = re.sub("[aeiou]", lambda found: rng.choice([*"aeiou"]) if rng.random() < 0.2 else found[0], text)
    if script == len(_ALPHABETS):
        return _in_kana(text).replace(" ", rng.choice(["・", "", " "]))
    return re.sub("sh|ch|[a-z]", lambda found: _ALPHABETS[script].get(found[0], "σ"), text)


def across_scripts(known: KnownList, rng: np.random.Generator) -> Iterator[KnownList]:
    """Yield some of a list's names against some of them in another script, as two lists and as one."""
    firsts = np.unique(known.entities, return_index=True)[1]
    script, shares = int(rng.integers(len(_ALPHABETS) + 1)), rng.uniform(0.4, 1, 2)
    left, right = (firsts[rng.random(len(firsts)) < share] for share in shares)
    texts = pl.Series(
        "text", [*known.texts[left], *(_respelt(text, script, rng) for text in known.texts[right])], pl.String
    )
    both = replace(known, texts=texts, entities=known.entities[np.append(left, right)], right=None)
    yield replace(both, name=f"{known.name}, two scripts", weight=known.weight / 2)
    yield replace(both, name=f"{known.name}, across scripts", right=np.arange(len(texts)) >= len(left))

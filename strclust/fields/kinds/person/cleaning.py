"""Rewrite the cells whose names are out of the usual order, or have something beside them.

Whatever is not the person's own name ends up last, after a word that says what it is: "and" a partner,
"aka" another given name, "nee" a family name at birth, or "inc".
"""

import re
from functools import cache

import polars as pl

from strclust.fields.kinds.legal_forms import without_legal_forms
from strclust.fields.kinds.person.slots import EASTERN_SURNAMES
from strclust.fields.tokens.rewriting import (
    Rules,
    any_of,
    by_rules,
    in_steps,
    on_distinct,
    replaced,
    rewritten,
)
from strclust.fields.tokens.sounds import SYLLABLE
from strclust.fields.tokens.transliteration import is_plain, to_ascii
from strclust.fields.tokens.wordlists import word_lists, words_of

_SIGN = r"[\p{Han}\p{Hangul}]"
_KANA = r"[\p{Katakana}\p{Hiragana}]"
OTHER_SCRIPT = r"[^\x00-\u036f\u1e00-\u206f]"
_HONORIFIC = r"(..)\s*(?:様|さん|さま|殿|氏|先生|女士|小姐|님|씨)\s*$"
_TWO_SIGNS = "남궁|황보|제갈|선우|독고|사공|서문|欧阳|歐陽|司马|司馬|上官|诸葛|諸葛"  # the surnames that have
# Passports leave out the kana that only lengthen a vowel: サトウ is Sato.
_LONG_VOWELS = (
    (r"([オコソトノホモヨロゴゾドボポョおこそとのほもよろごぞどぼぽょ])[ウオうお]([^エえ]|$)", "${1}${2}"),
    (r"([ユュゆゅ])[ウう]", "${1}"),
)
# In these scripts the family name comes first: up to a space, else two signs of four or more, else one.
# But a space parts Hangul only in a foreigner's name, or after a surname of one sign.
_FAMILY_FIRST = (
    (r"^\s*(\p{Han}{1,3})\s+([\p{Han}\p{Hiragana}\p{Katakana}]+)\s*$", "${1}\0${2}"),
    (rf"^\s*({_TWO_SIGNS})\s*({_SIGN}{{1,2}})\s*$", "${1}\0${2}"),
    (rf"^\s*({_SIGN})\s*({_SIGN}{{1,2}})\s*$", "${1}\0${2}"),
    (r"^\s*(\p{Han}{2})([\p{Han}\p{Hiragana}]{2,3})\s*$", "${1}\0${2}"),
)
EASTERN_NAME = rf"^{_SIGN}{{1,3}}\s{_SIGN}{{1,3}}$|^\p{{Hangul}}{{3}}$|^{_KANA}{{2,6}}\s{_KANA}{{2,6}}$"
_DOTTED_DEGREE = r"(?:(?:Ph|Ed|Psy|Pharm|Th|Sc|LL)\. ?[DMB]|[BMD]\. ?(?:Sc|Ed|Phil|Min|Div|Eng|Tech))\b\.?"
TWO_SYLLABLES = rf"(?i-u:^{SYLLABLE}[ -]{SYLLABLE}$)"
_is_syllable = re.compile(SYLLABLE, re.IGNORECASE).fullmatch
_WORD = r"[a-z][a-z'-]+"


def _listed(*sections: str) -> str:
    return any_of(words_of("person", *sections))


@cache
def _asides() -> Rules:
    """Return the rules for any column of names."""
    title = rf"(?:{_listed('male title', 'female title')}|dr)\b\.? *"
    return (
        (r"([A-Za-z])\?|\?([A-Za-z])", "${1}0${2}"),  # a letter that an encoding lost
        (r"0\?", "00"),
        (r"(?i)^(?:the )?estate of (?:the )?|^(?:eheleute|ehepaar) |\b(?:et al|et ux)\b\.?", ""),
        (rf"[ ,]+{_DOTTED_DEGREE}", " "),
        (r"(?i)(\w)[ ,(]+(?:[sdwch]/o|a/[lp]|(?:son|daughter|wife|care) of|attn)\b.*", "${1}"),
        (r"(?i)([a-z]{3})(?:[ -]+[aeu][ld][ -]?|[aeu]d)d(?:ine?|een)\b", "${1}uddin"),
        (r"(?i)([a-z]{4})(?:bhai|bahen|behn)\b|([a-z]{3}[ai])ben\b", "${1}${2}"),
        (r"(?i)^ifj\. (.*)", "${1} jr"),
        (r"(?i)^id\. (.*)", "${1} sr"),
        (r"^O ([A-Za-z]{3,}(?:,| [A-Z]{1,2}$))", "O'${1}"),
        (r"\bv[./] ?d\b\.?|\bv\. |'t |\bV/D\b", " "),
        (r"(?i)\b(?:abd|abd[aeiou]l|abdu[rsn])[ -]+(?:(?:[aeu][lrs])[ -]+)?([a-z]{3})", "abdul${1}"),
        (
            r"(?i)\b(y[aueo]|[zkcstp]h|ts|ps|shch)\.",
            "${1}\0",
        ),  # an initial that is one letter in its own script
        (r"([A-Za-z])[a-zA-Z]*\x00", "${1}."),
        (r"(?i)[(\[] *((?:nee|geb|formerly|maiden)\b)(?: name)?([^)\]]*)[)\]](.*)", "${3} ${1} ${2}"),
        (r"""(?:^| )(?:[("] *([A-Za-z]{2,}) *[)"]|'([A-Za-z]{2,})')(.*)""", "${3} aka ${1}${2}"),
        (r"\[[^\]]*\]|\([^)]*\)", " "),
        (r" *[&+] *| (?i:and|und|et|och|og|or|and/or) | u\. ", " and "),
        (r"^([A-Za-z]{3,}) ?/ ?([A-Za-z]{3,} (?:[A-Z][a-z]|[A-Z]{5}))", "${1} and ${2}"),
        (rf"(?i)^({_WORD}\.?) (?:y|e|en|i|ja) ({_WORD}(?: \w|$))", "${1} and ${2}"),
        (rf"(?i)^{title}and {title}(.*)", "${1} and"),
        (rf"(?i) and {title}", " and "),
    )


@cache
def _full_names() -> Rules:
    """Return the further rules for a column of whole names."""
    named = r"^(.*[A-Z][a-z]+\.? .*[A-Za-z][a-z]{2})"
    honour = any_of(word.upper() for word in words_of("person", "credential"))
    return (
        (rf"(?i)^({_WORD}) and ({_WORD})$", "${1} ${2} inc"),
        (rf"(?i)^([^,]*{_WORD} .*{_WORD}) and ({_WORD})(?: [a-z]\.?)? ({_WORD})$", "${1} and ${2} nee ${3}"),
        (rf"(?i)^([^,]+?) and ({_WORD}|[a-z]\.?)(?: [a-z]\.?)? ([^,]+?)( and)?$", "${1} \0${3} and ${2}"),
        (r" \x00nee (.*) and (.*)", " and ${2} nee ${1}"),
        (r"\x00", ""),
        (
            rf"(?i)^({_WORD}) ({_WORD}) ([a-z]+(?:[oe]v[iy]ch|[oe]witsch|ich|[oei]vna|ichna))$",
            "${1}\0${2} ${3}",
        ),
        (r"(?i)\x00([a-z]+(?:v[iy]ch|vna) )", " ${1}"),
        (r"\x00", ", "),
        (rf"{named}(?:,? {honour}\b|, (?:[A-Z]\.?){{3}}| [B-DF-HJ-NP-TV-XZ]{{3,}}\b)[^a-z]*$", "${1}"),
    )


def syllabic_name() -> str:
    """Return the pattern of a Chinese or Korean name in Latin letters."""
    surname, given = _listed("leading surname", *EASTERN_SURNAMES), f"{SYLLABLE}[ -]?{SYLLABLE}"
    return rf"(?i-u:^(?:{surname},? {given}|{given} {surname})$)"


@cache
def _surname_ranks() -> dict[str, int]:
    """Map each Chinese or Korean surname to how surely it is one."""
    sections = enumerate(reversed(EASTERN_SURNAMES), 1)
    ranks = {word: rank for rank, section in sections for word in words_of("person", section)}
    return ranks | dict.fromkeys(words_of("person", "leading surname"), len(EASTERN_SURNAMES))


def _joined_name(cell: str) -> str:
    first, gap, middle, hyphen, last = re.split("(,? |-)", cell)
    leading, trailing = (_surname_ranks().get(word.lower(), 0) for word in (first, last))
    if gap == ", " or hyphen == "-" or (last.islower() and middle.istitle()):
        trailing = 0
    elif gap == "-" or (middle.islower() and last.istitle()):
        leading = 0
    if leading > trailing and _is_syllable(middle) and _is_syllable(last):
        return f"{first}, {middle}{last}"
    if trailing > leading and _is_syllable(first) and _is_syllable(middle):
        return f"{first}{middle} {last}"
    return cell


def _joined_syllables(cells: pl.Series) -> pl.Series:
    """Make one word of a Chinese or Korean given name, where it is clear at which end the surname is."""
    return on_distinct(cells, lambda distinct: pl.Series(map(_joined_name, distinct), dtype=pl.String))


def joined_given_names(cells: pl.Series, surnames: pl.Series) -> pl.Series:
    """Make one word of each two syllables that stand beside a Chinese or Korean surname."""
    if not len(rows := cells.str.contains(TWO_SYLLABLES).arg_true()):
        return cells
    rows = rows.filter(surnames.gather(rows).str.to_lowercase().is_in(_surname_ranks().keys()))
    return cells.clone().scatter(rows, cells.gather(rows).str.replace("[ -]", ""))


def _parted_capitals(cells: pl.Series) -> pl.Series:
    """Read the capitals beside a word in small letters: Okabe DM has initials, and OKABE Dan a surname."""
    capitals = cells.str.extract(r"\b([A-Z]{2,})\b").str.to_lowercase()
    affix = capitals.is_in(
        words_of("person", "male title", "female title", "title", "generation", "legal form")
    )
    surname = capitals.is_in(words_of("person", "leading surname", *EASTERN_SURNAMES, "vietnamese surname"))
    initials = (
        (
            r"^(.*[a-z]),? ([A-Z])([A-Z])$|^(.*[a-z]),? ([A-Z])([^AEIOUa-z\W])([A-Z])$",
            "${1}${4}, ${2}${5} ${3}${6} ${7}",
        ),
        (r"^([A-Z])([A-Z]) ([A-Z][a-z]+)$", "${1} ${2} ${3}"),
    )
    cells = cells.zip_with((affix | surname).fill_null(True), replaced(cells, initials))
    leading = cells.str.replace(r"^([A-Z][A-Z' -]*[A-Z]{2}) ([A-Z][a-z][^,]*)$", "${1}, ${2}")
    return cells.zip_with(affix.fill_null(True), leading)


def _marked_as_firms(cells: pl.Series, name: str) -> pl.Series:
    """Turn a legal form into "inc", where what is left of the cell matches the pattern of a `name`."""
    bare = without_legal_forms(cells)
    return (bare + " inc").zip_with((bare != cells) & bare.str.contains(name), cells)


def _from_other_scripts(cells: pl.Series, whole: bool) -> pl.Series:
    cells = _marked_as_firms(cells, r"\w").str.replace(_HONORIFIC, "${1}")
    cells = rewritten(cells, "[ウオうお]", by_rules(_LONG_VOWELS))
    if whole:
        cells = replaced(cells, _FAMILY_FIRST)
    customary = {sign: spelling for spelling, sign in word_lists("person")["hangul surname"]}
    surnames = cells.str.extract(r"^(\p{Hangul})(?:\x00|$)").replace_strict(customary, default=None)
    return (
        (surnames.cast(pl.String) + cells.str.slice(1)).fill_null(cells).str.replace("\0", ",", literal=True)
    )


# Each of these patterns occurs in every cell that its step would change.
_UNUSUAL = (
    r"""[?&+/("\[]|(?:^| )'|(?i-u:\b(?:[au]nd|y|e|en|i|ja|et|och|o[fgr]|attn) |\babd|\b[uv]\.)"""
    r"|(?i-u:\b[a-z][hsaueo]\.|shch\.|^(?:ehe|ifj|id\.|o )|(?:[- dl]d(?:ine?|een)|bhai|bahen|behn|[ai]ben)\b)"
    rf"|{_DOTTED_DEGREE}"
)
_UNUSUAL_WHOLE = rf"{_UNUSUAL}|[a-z]{{2}},? [A-Z][A-Z.]|(?i-u:(?:ich|ych|itsch|vna|chna)$)"
_MIXED_CASE = r"[A-Z][a-z].* [A-Z]{2,3}$|^[A-Z][A-Z' -]+ [A-Z][a-z]"
_THREE_SYLLABLES = (
    rf"(?i-u:^(?:[a-z]{{1,6}},? {SYLLABLE}[ -]{SYLLABLE}|{SYLLABLE}[ -]{SYLLABLE} [a-z]{{2,6}})$)"
)
_DOTTED_OR_CAPITAL_END = r"[a-z]{2}.* (?:[A-Z]{2,4}|(?:[A-Za-z]{1,4}\. ?){2,}[a-z]?|A/S|Oy|eV)$"


def plain_names(cells: pl.Series, whole: bool) -> pl.Series:
    """Return cells in ASCII and in the usual form. They hold `whole` names, or one part of each.

    >>> cells = ["Thelma & Gordon Pick", 'Cornelius "Skip" Hay', "Okabe DM", "Ann Lee, PE", "Qiu Xiao-Lan"]
    >>> [" ".join(cell.split()) for cell in plain_names(pl.Series(cells), whole=True)]
    ['Thelma Pick and Gordon', 'Cornelius Hay aka Skip', 'Okabe, D M', 'Ann Lee', 'Qiu, XiaoLan']
    """
    if not is_plain(cells):
        cells = to_ascii(rewritten(cells, OTHER_SCRIPT, lambda some: _from_other_scripts(some, whole)))
    if not whole:
        return rewritten(cells, _UNUSUAL, by_rules(_asides()))
    return in_steps(
        cells,
        (_DOTTED_OR_CAPITAL_END, lambda some: _marked_as_firms(some, r"^[^,]*\w{3} \w{3}[^,]*$")),
        (_THREE_SYLLABLES, _joined_syllables),
        (_UNUSUAL_WHOLE, by_rules((*_asides(), (r"^ +| +$", ""), *_full_names()))),
        (_MIXED_CASE, _parted_capitals),
    )

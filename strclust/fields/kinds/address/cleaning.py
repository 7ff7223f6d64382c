"""Rewrite the lines of an address into the usual order: unit, street and house, then town and postcode."""

from functools import cache
from itertools import product

import polars as pl

from strclust.fields.tokens.rewriting import Rules, any_of, by_rules, in_steps
from strclust.fields.tokens.transliteration import is_plain, to_ascii
from strclust.fields.tokens.wordlists import word_lists, words_of

# Chinese and Japanese end each part of an address with a sign for what it is.
_SIGNS = (
    *((f"{sign}(丁目|条)", f"{number}${{1}}") for number, sign in enumerate("一二三四五六七八九", 1)),
    (r"(\d)(?:丁目|番地?|号|號|[のー])", "${1} "),
    ("([省市区县町村路街道巷都府県])", "${1} "),
)
_NUMERO = r"\b[Nn]\.?[º°]"  # Its N alone would be north.
_CARE_OF = r"(?:c/o|c/-|care of|attn|attention|z\. ?hd?|t\.a\.v|p/a|chez|[sdw]/o)\b"
_FLOOR = r"(?:floors?|flrs?|fl)\b\.?(?: (?:flat|maisonette|apartment)\b)?"
_ORDINAL = r"(\d\d?)(?:st|nd|rd|th)"
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPLIT_POSTCODE = r"(\d{4,5})-(\d{3})\b|(\d\d)-(\d{3}) |(\d{3}) (\d\d) "
# 4/27 or 302-1150, before the street. Numbers of one length with a hyphen are more likely a range.
_UNIT_FIRST = (
    r"^(?:(?i:unit|flat|apt|suite|shop|u) ?)?(?:([0-9]{1,4}[A-Za-z]?) ?/ ?([0-9]+\S* [A-Za-z]{2})"
    r"|([0-9]{1,2}) ?- ?([0-9]{3,5} [A-Za-z])|([0-9]{3}) ?- ?([0-9]{4,5} [A-Za-z]))"
)
# A town, perhaps after its postcode, and then a street with its number.
_TOWN_FIRST = r"^((?:\d{4,6},? )?[^\d,]+), *([^\d,]{3,},? ?(?:d\.? ?)?\d{1,3}\b.*)$"


@cache
def _ordinals() -> dict[str, str]:
    """Map the ordinals that are spelt out in English, up to the ninety-ninth, to their figures."""
    simple = {word: int(number) for number, word in word_lists("address")["ordinal word"]}
    numbers = dict(simple)
    for (tens, word), (unit, number) in product(enumerate(_TENS, 2), list(simple.items())[:9]):
        numbers |= {f"{word}{gap}{unit}": 10 * tens + number for gap in ("-", " ", "")}
    return {word: f"{numbers[word]}th" for word in sorted(numbers, key=len, reverse=True)}


@cache
def _rules() -> Rules:
    return (
        (rf"(?i)(?:^|[,\n])\s*{_CARE_OF}[^,\n\d]*?([,\n]|$|\d|p\.? ?o\.? box)", ",${1}"),
        (r"(?i)^c/ ?([a-z]{2})", "calle ${1}"),
        (r"(\d)[ -]+1/2\b", "${1} andahalf"),
        *((rf"(?i)^{word} ([a-z])", f"{number} ${{1}}") for number, word in enumerate(_UNITS, 1)),
        (r"(?i)^(\d+),? ?ter\b,? ([a-z]+\.? [a-z])", "${1}c ${2}"),  # It follows "bis", and is no terrace.
        # The apostrophe makes one word of N.W., which after four digits would pass for a Dutch postcode.
        (r"(?i)^(\d+) ([ns])\.? ?([ew])\b\.? ", "${1} ${2}'${3} "),
        (r"(?i)\b(?:one|a) hundred(?: and)? (\d\d)th", "1${1}th"),
        (
            r"(?i)^(?:flat )?(\w\w?)/(\w\w?),? (\d+[a-z]? [a-z]{2})",
            "unit ${1} unit ${2}, ${3}",
        ),  # floor and door
        (_UNIT_FIRST, "unit ${1}${3}${5}, ${2}${4}${6}"),
        (r"(?i)\b(?:ground|gnd|grd|grnd) (?:(and|&) )?(fl|\d)", "0th ${1} ${2}"),
        (r"(?i)\btop (fl)", "99th ${1}"),
        (rf"(?i)\b{_ORDINAL} +(?:and|&) +{_ORDINAL} +{_FLOOR}", "floor ${1} floor ${2},"),
        (rf"(?i)\b{_ORDINAL} +{_FLOOR}", "floor ${1},"),
        (r"(?i)\b(basement|rear|front) (?:flat|apartment)\b|^maisonette\b", "${1},"),
        (rf"(?i)([a-z]{{2}})({any_of(words_of('address', 'street ending'))})\b", "${1} ${2}"),
        (r"([a-z]{3})ln\.? (\d{1,3})\b", "${1} laan ${2}"),
        (rf", *(?:CEP:? ?)?(?:{_SPLIT_POSTCODE})", ", ${1}${2}${3}${4}${5}${6} "),
    )


@cache
def _unusual() -> str:
    """Return a pattern that occurs in every line that a rule would change."""
    words = any_of([_CARE_OF, "floors?", "flrs?", "basement", "rear", "front", "maisonette"])
    ending = any_of([*words_of("address", "street ending"), "ln"])
    numbers = r"^c/|[0-9][a-z]? ?/ ?[0-9]|[0-9] ?- ?[0-9]{3,5} [a-z]|[0-9]-[0-9]{3}\b|, [0-9]{3} [0-9]"
    numbers += rf"|^{any_of(_UNITS)} |[0-9],? ?ter\b|^[0-9]+ [ns]\.? ?[ew]\b|hundred"
    return rf"(?i-u:\b{words}\b|(?:st|nd|rd|th|top) fl\b|[a-z]{{2}}{ending}\b|{numbers})"


def _in_figures(cells: pl.Series) -> pl.Series:
    return cells.str.replace_many(_ordinals(), ascii_case_insensitive=True, leftmost=True)


def _town_last(cells: pl.Series) -> pl.Series:
    street = rf"(?i)^[^,]*\b{any_of(words_of('address', 'street type', 'unit'))}\b"
    unit = rf"(?i)^[^,]*, *{any_of(words_of('address', 'unit') | {'no', 'nr'})}\b"
    return cells.zip_with(
        cells.str.contains(f"{street}|{unit}"), cells.str.replace(_TOWN_FIRST, "${2}, ${1}")
    )


def plain_places(cells: pl.Series) -> pl.Series:
    """Return any part of an address in ASCII."""
    if is_plain(cells):
        return cells
    return to_ascii(in_steps(cells, (r"\p{Han}", by_rules(_SIGNS)), (_NUMERO, by_rules([(_NUMERO, "no ")]))))


def plain_lines(cells: pl.Series) -> pl.Series:
    """Return whole addresses, or their street lines, in ASCII and in the usual form.

    >>> cells = ["c/o Ann Lee, 5 Forty-Third St", "6722 Szeged, Hársfa utca 18", "Kerkstr. 12"]
    >>> [cell.strip(", ") for cell in plain_lines(pl.Series(cells))]
    ['5 43th St', 'Harsfa utca 18, 6722 Szeged', 'Kerk str. 12']
    """
    simple = any_of(word for _, word in word_lists("address")["ordinal word"])
    steps = (rf"(?i-u:{simple}\b)", _in_figures), (_unusual(), by_rules(_rules())), (_TOWN_FIRST, _town_last)
    return in_steps(plain_places(cells), *steps)

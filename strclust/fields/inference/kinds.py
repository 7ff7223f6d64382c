"""The kinds of column: the field that each feeds, and how its values look."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from strclust.fields.inference.profile import Profile
from strclust.fields.kinds.person.nicknames import given_names
from strclust.fields.tokens.wordlists import words_of

Test = Callable[[Profile], bool]

COMBINED = "name and address"
REGION = "region"  # a state or a country; not compared beside a finer address

DATE = (
    r"(\d{1,4}[-/. ]\d{1,2}[-/. ]\d{1,4}|(1[6-9]|20)\d\d[01]\d[0-3]\d"
    r"|\d{1,2}\S{0,2}[- ]+(de )?[^\W\d]{3,10}\.?[- ,]+(de )?\d{2,4}"
    r"|[^\W\d]{3,10}\.? \d{1,2}\w{0,2},? \d{4})([ t]\d\d?:\d\d.*)?"
)
PHONE = r"(tel\W*)?\+?[\d(][\d ()./-]{5,20}\d(\.0)?( ?(x|ext)\.? ?\d+)?"
POSTCODE = r"\d{4,5}(-\d{3,4}|\.0)?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{4} ?[a-z]{2}"
DEGREES = r"-?\d{1,3}[.,]\d{3,}"
_SIGN = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f]"
_EASTERN_NAME = rf"{_SIGN}{{2,4}}|{_SIGN}{{1,5}}\s{_SIGN}{{1,5}}"


def _never(_: Profile) -> bool:
    return False


class Kind(NamedTuple):
    field: str | None  # the field that all columns of this kind join; None if each is a field of its own
    plausible: Test  # the values allow it, where the header says so
    evident: Test = _never  # the values show it, whatever the header


@cache
def _given_names() -> frozenset[str]:
    return frozenset(name for name in given_names() if len(name) > 2) - words_of("text", "generic", "stop")


def _wordy(column: Profile) -> bool:
    return column.containing(r"[^\W\d]") >= 0.7 and column.containing("@") < 0.5


def given_share(column: Profile) -> float:
    return column.mentioning(_given_names())


def family_share(column: Profile) -> float:
    return column.mentioning(words_of("known", "family"))


@cache
def _business_words() -> frozenset[str]:
    personal = words_of("known", "family") | words_of("person", "title")
    return words_of("text", "generic", "legal form") - personal


def business_share(column: Profile) -> float:
    return column.mentioning(_business_words())


def _name_sized(column: Profile) -> float:
    trimmings = words_of("person", "male title", "female title", "title", "particle")
    return column.mean(lambda words: len(words) >= 2 and sum(word not in trimmings for word in words) <= 4)


def is_name_sized(column: Profile) -> bool:
    """Say whether a column could hold people's names, known ones or not."""
    plain = column.containing(r"\d") <= 0.2 and business_share(column) < 0.1
    return _wordy(column) and plain and _name_sized(column) >= 0.85


def _is_personal(column: Profile, given: float) -> bool:
    """Say whether a column holds people's names, of which at least the share `given` must be known."""
    # Compiling the pattern takes longer than all the other tests.
    if not all(map(str.isascii, column.values)) and column.matching(_EASTERN_NAME) >= 0.7:
        return True
    if column.alone and len(column.values) >= 30:
        given = max(given, 0.15)
    named, plain = given_share(column), column.containing(r"\d") <= 0.2 and business_share(column) <= 0.25
    return (named >= 0.35 and plain and _wordy(column) and _name_sized(column) >= 0.6) or (
        named >= given and is_name_sized(column)
    )


def _leads_with_name(words: list[str]) -> bool:
    """Say whether words that are no street's come before a house number and its street."""
    types = words_of("address", "street type", "unit")
    number = next((place for place, word in enumerate(words) if word[0].isdigit()), 0)
    street = words[number + 2 : number + 6]
    return number > 0 and types.isdisjoint(words[:number]) and not types.isdisjoint(street)


def _is_address(column: Profile) -> bool:
    numbered, typed = column.containing(r"\d"), column.mentioning(words_of("address", "street type"))
    leading = column.matching(r"\d+\w?,? +\D{2}.*|\D{4,} \d{1,4} ?\w?(,.*)?|.*[路街道].*\d.*")
    plain = business_share(column) < 0.4 and column.mean_words <= 12
    return (
        _wordy(column) and plain and (typed >= 0.6 or (numbered >= 0.7 and (typed >= 0.3 or leading >= 0.7)))
    )


def _is_affix(column: Profile) -> bool:
    affixes = words_of("person", "male title", "female title", "title", "generation")
    return column.mean(affixes.issuperset) >= 0.7


def _is_sex(column: Profile) -> bool:
    return column.distinct <= 6 and column.mean(words_of("sexes", "sex").issuperset) >= 0.9


def _is_old(column: Profile) -> bool:
    return column.containing(r"(?<!\d)1[6-9]\d\d|[-/.][3-9]\d$") >= 0.3


def _looks(pattern: str, share: float) -> Test:
    return lambda column: column.matching(pattern) >= share


# Where the header says nothing, the first kind that is evident is taken.
KINDS = {
    "mail": Kind("mail", _looks(r".*@.*", 0.4), _looks(r"\S+@\S+", 0.6)),
    "web address": Kind("web address", _looks(r"\S+\.\S+", 0.5), _looks(r"(https?://|www\.)\S+", 0.6)),
    "birth date": Kind(
        "birth date",
        lambda column: column.matching(DATE + r"|\d{6,8}") >= 0.4,
        lambda column: column.matching(DATE) >= 0.7 and _is_old(column),
    ),
    "date": Kind(None, _looks(DATE, 0.5), _looks(DATE, 0.7)),
    "coordinates": Kind(
        "position", _looks(r".*\d\.\d+\D+\d+\.\d.*", 0.6), _looks(rf"\(?{DEGREES}[,; ]+{DEGREES}\)?", 0.8)
    ),
    "latitude": Kind("position", _looks(r"-?\d{1,2}[.,]\d+", 0.6)),
    "longitude": Kind("position", _looks(r"-?\d{1,3}[.,]\d+", 0.6)),
    "year": Kind(
        "date", _looks(r"\W*(1[5-9]|20)\d\d\D*", 0.6), lambda column: column.within(1850, 2050) >= 0.95
    ),
    "month": Kind("date", lambda column: column.within(0, 12) >= 0.8 or _wordy(column)),
    "day": Kind("date", lambda column: column.within(0, 31) >= 0.8),
    "postcode": Kind(
        "address",
        lambda column: column.containing(r"\d") >= 0.6 and column.matching(r".{3,10}") >= 0.7,
        _looks(POSTCODE, 0.85),
    ),
    "phone": Kind(
        "phone",
        _looks(r"(\D*\d){6}.*", 0.5),
        lambda column: column.matching(PHONE) >= 0.8 and column.matching(r"-?\d+[.,]\d{2,}") < 0.5,
    ),
    "sex": Kind(None, lambda column: column.distinct <= 8, _is_sex),
    "name affix": Kind("name", _is_affix, _is_affix),
    COMBINED: Kind("address", _never, lambda column: column.mean(_leads_with_name) >= 0.5),
    "address": Kind("address", _wordy, _is_address),
    "name": Kind("name", lambda column: _is_personal(column, 0.0), lambda column: _is_personal(column, 0.2)),
    "given name": Kind(
        "name",
        _wordy,
        lambda column: (
            column.mean_words < 1.6 and given_share(column) >= max(0.35, 1.5 * family_share(column))
        ),
    ),
    "family name": Kind(
        "name",
        _wordy,
        lambda column: (
            column.mean_words < 2.2
            and family_share(column) >= 0.12
            and column.distinct > 0.02 * column.filled
        ),
    ),
    "state or country": Kind(None, _never),
    "middle name": Kind("name", _wordy),
    "identifier": Kind(
        None,
        lambda column: column.containing(r"\d") >= 0.6,
        lambda column: (
            column.matching(r"(?=\D*\d)[\w/-]{6,}") >= 0.9 and column.distinct > 0.3 * column.filled
        ),
    ),
    "organisation": Kind(None, _wordy, lambda column: _wordy(column) and business_share(column) >= 0.4),
    "house number": Kind("address", _looks(r"\d+.{0,6}", 0.7)),
    "unit": Kind("address", lambda column: column.mean_words <= 3 and column.containing(r"\d") >= 0.4),
    "place": Kind(
        "address",
        _wordy,
        lambda column: column.mean_words < 3 and column.mentioning(words_of("known", "place")) >= 0.25,
    ),
    "number": Kind(
        None, _looks(r"\D{0,4}\d[\d., ]*\D{0,4}", 0.7), _looks(r"[^\w\s]? ?\d[\d., ]*[^\w\s]?", 0.9)
    ),
    "category": Kind(
        None,
        _never,
        lambda column: (
            not column.alone and (column.mean_words < 1.3 or column.distinct <= min(12, 0.1 * column.filled))
        ),
    ),
    "text": Kind(None, _wordy, lambda _: True),
}

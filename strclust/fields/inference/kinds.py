"""The kinds of column: the field that each feeds, and how its values look."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from strclust.fields.inference.headers import AMOUNT, roles
from strclust.fields.inference.profile import SHORT_LIST, Profile
from strclust.fields.kinds.address.postcodes import is_postcode
from strclust.fields.kinds.dates.reading import is_date, may_be_date
from strclust.fields.kinds.mail import is_mail
from strclust.fields.kinds.person.signs import is_personal
from strclust.fields.tokens.wordlists import words_of

Test = Callable[[Profile], bool]

COMBINED = "name and address"
REGION = "region"  # a state or a country; not compared beside a finer address

DEGREES = r"-?(1[0-7]\d|\d\d?)[.,]\d{3,}"
_CURRENCY = "[$£€¥₹₽₩₺]"
_MONEY = rf"[-(]?({_CURRENCY} ?-?\d[\d.,' ]*|\d[\d.,' ]*{_CURRENCY}|\d[\d.,' ]*[.,]\d\d)\)?"
MEASURE = r"(\d+ ?[x×] ?)?\d[\d.,]* ?([kmcd]?[glm]|lbs?|(fl )?oz|[kmgt]b|gal|in|ft|ct|pk|pack|pcs|к?г|м?л)\.?"
HALVES = ("given name", "family name")
PEOPLE = ("name", *HALVES)
PERSONAL = 0.4  # of a few names, the share with listed words that shows them to be people's


def look_of_people(column: Profile) -> float:
    """Return the probability that values are people's names, or more where they plainly are."""
    look, few = column.look(*PEOPLE), column.distinct < SHORT_LIST
    plainly = (few or look < 0.5) and column.passing(is_personal) >= (PERSONAL if few else 2 * PERSONAL)
    return look + (plainly or _is_surname_first(column))


def _is_surname_first(column: Profile) -> bool:
    """Tell "Castro, Marina" from "Salem, Oregon": given names are more varied than regions."""
    if column.matching(r"[^\d,]+, ?[^\W\d]{3}[^\d,]*") < 0.7:
        return False
    if column.look("name") < 0.1 or column.look(*PEOPLE, "place", "address") < 0.8:
        return False
    return 2 * len({value.partition(",")[2] for value in column.values}) > len({*column.values})


def _never(_: Profile) -> bool:
    return False


class Kind(NamedTuple):
    field: str | None  # the field that all columns of this kind join; None if each is a field of its own
    plausible: Test  # the values allow it, where the header says so
    evident: Test = _never  # the values show it, whatever the header


def _wordy(column: Profile) -> bool:
    return column.containing(r"[^\W\d]") >= 0.7 and column.containing("@") < 0.5


def _leads_with_name(words: list[str]) -> bool:
    """Say whether words that are no street's come before a house number and its street."""
    types = words_of("address", "street type", "unit")
    number = next((place for place, word in enumerate(words) if word[0].isdigit()), 0)
    street = words[number + 2 : number + 6]
    return number > 0 and types.isdisjoint(words[:number]) and not types.isdisjoint(street)


def _may_be_address(column: Profile) -> bool:
    return _wordy(column) and (not column.is_label or column.containing(r"\d") >= 0.5)


def _has_digits(column: Profile) -> bool:
    return column.containing(r"\d") >= 0.6


def is_amount(column: Profile) -> bool:
    """Say whether a column holds a sum or a quantity that belongs to one transaction."""
    return _has_digits(column) and (AMOUNT in roles(column.header) or column.matching(_MONEY) >= 0.8)


def has_amounts(profiles: Mapping[str, Profile], kinds: Mapping[str, str]) -> bool:
    return any(is_amount(profiles[name]) for name, kind in kinds.items() if kind == "number")


def _is_date(column: Profile) -> bool:
    return _has_digits(column) and column.matching(r".{6,40}") >= 0.7 and column.passing(is_date) >= 0.7


def _may_be_date(column: Profile) -> bool:
    return _has_digits(column) and column.passing(may_be_date) >= 0.4


def _is_affix(column: Profile) -> bool:
    affixes = words_of("person", "male title", "female title", "title", "generation", "particle")
    return column.mean(affixes.issuperset) >= 0.7


def _is_sex(column: Profile) -> bool:
    return column.distinct <= 6 and column.mean(words_of("sexes", "sex").issuperset) >= 0.9


def _is_old(column: Profile) -> bool:
    return column.containing(r"(?<!\d)1[6-9]\d\d|^(?!\d{4}).*[-/.][3-9]\d$") >= 0.3


def _looks(pattern: str, share: float) -> Test:
    return lambda column: column.matching(pattern) >= share


# Where the header says nothing, the first kind that is evident is taken, and failing that the classifier's.
KINDS = {
    "mail": Kind(
        "mail",
        _looks(r".*@.*", 0.4),
        lambda column: column.containing("@") >= 0.6 and column.passing(is_mail) >= 0.6,
    ),
    "web address": Kind("web address", _looks(r"\S+\.\S+", 0.5), _looks(r"(https?://|www\.)\S+", 0.6)),
    "birth date": Kind(
        "birth date",
        lambda column: _may_be_date(column) or column.matching(r"\d{6,8}") >= 0.4,
        lambda column: _is_old(column) and _is_date(column),
    ),
    "date": Kind(None, _may_be_date, _is_date),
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
        lambda column: _has_digits(column) and column.matching(r".{3,10}") >= 0.6,
        lambda column: (
            column.matching(r"(?=.*\d)(?=.*[a-z]).{5,8}") >= 0.85 and column.passing(is_postcode) >= 0.85
        ),
    ),
    "phone": Kind("phone", _looks(r"(\D*\d){6}.*", 0.5)),
    "sex": Kind(None, lambda column: column.distinct <= 8, _is_sex),
    "name affix": Kind("name", _is_affix, _is_affix),
    COMBINED: Kind(
        "address", _never, lambda column: _has_digits(column) and column.mean(_leads_with_name) >= 0.5
    ),
    "address": Kind("address", _may_be_address),
    "name": Kind("name", _wordy, _is_surname_first),
    "given name": Kind("name", _wordy),
    "family name": Kind("name", _wordy),
    "state or country": Kind(None, _never),
    "area": Kind(None, _never),  # a town or a postcode that has no street beside it
    "variant": Kind(None, _never),  # it tells apart bodies at one address
    "size": Kind(None, _never),
    "middle name": Kind("name", _wordy),
    "identifier": Kind(None, _has_digits),
    "organisation": Kind(None, _wordy),
    "house number": Kind("address", _looks(r"\d+.{0,6}", 0.7)),
    "unit": Kind("address", lambda column: column.mean_words <= 3 and column.containing(r"\d") >= 0.4),
    "place": Kind("address", _wordy),
    "number": Kind(None, _looks(r"\D{0,4}\d[\d., ]*\D{0,4}", 0.7)),
    "category": Kind(None, lambda column: not column.alone and (column.is_label or column.mean_words < 1.3)),
    "text": Kind(None, _wordy),
}

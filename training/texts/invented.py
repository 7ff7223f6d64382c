"""Made-up lists, which teach what the labelled sets seldom show: short lists, typos, and close siblings."""

import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from string import ascii_lowercase, ascii_uppercase

import numpy as np
import polars as pl
from faker import Faker
from rapidfuzz import fuzz, process

from strclust.fields.tokens.wordlists import word_lists
from training.texts.lists import KnownList
from training.texts.variants import CHANGES, MARKS, Name, spelt

LOCALES = ("en_US", "en_GB", "en_IN", "de_DE", "nl_NL", "it_IT", "es_ES", "fr_FR", "pl_PL", "cs_CZ", "da_DK")
ALTERNATIVES = ("compass", "compass", "school level", "sex", "colour")
UNITS = ("mg", "ml", "kg", "GB", "mm", "V", "pack")
PROPER = ("name", "family", "town", "given", "country", "language", "noun")
POOL = 500  # draws, among which a word finds its real look-alikes
# The names of a list follow the patterns of one of these lines.
PATTERNS = (
    ("name trade", "name name trade", "name trade trade", "word word trade", "initials trade", "name"),
    ("name trade", "family trade", "name word trade", "family family trade"),
    ("name trade", "name trade trade", "trade name", "word trade"),
    ("trade of town", "town trade trade", "town word trade", "trade trade of town", "trade of word , town"),
    ("trade of town", "town trade", "town trade trade", "given town trade"),
    ("trade of town", "town trade", "town trade trade", "trade of word , trade of town"),
    ("body of town", "town body", "town trade body", "body of town", "town trade body", "given town body"),
    ("town alternative trade", "name trade number", "town trade number trade", "name word trade letter"),
    ("name model word size alternative", "name word model", "name model word size", "name word word model"),
    ("word word", "word of word", "word word word", "name word"),
    ("name word size", "name code word word", "name word word letter alternative", "name word word size"),
    ("town word word year", "year name trade", "word word number", "word word", "word word word"),
    ("given family", "given given family"),
    ("number street , town", "given family , number street , town"),
    ("town",),
    ("town",),
    ("town",),
    ("town", "alternative town", "alternative noun", "noun noun"),
    ("country",),
    ("country",),
    ("language",),
    ("noun",),
    ("family",),
    ("job",),
)


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale)


@cache
def _pool(locale: str, provider: str) -> list[str]:
    fake = Faker(locale)
    fake.seed_instance(0)
    return sorted({getattr(fake, provider)().title() for _ in range(POOL)})


@cache
def _listed(section: str) -> list[str]:
    return [entry[0].title() for entry in word_lists("text")[section]]


class Inventor:
    """Makes up the names of one list."""

    def __init__(self, rng: random.Random, patterns: tuple[str, ...]) -> None:
        self.rng, self.patterns = rng, patterns
        locale = rng.choice(LOCALES)
        fake, english = _faker(locale), _faker("en_US")
        for faker in fake, english:
            faker.seed_instance(rng.random())
        alternatives = _listed(rng.choice(ALTERNATIVES))
        # Some trades are listed as generic. Of the others, only the list can show it.
        trades = [
            rng.choice(_listed("generic")) if rng.random() < 0.7 else english.job().split()[-1].title()
            for _ in range(rng.choice((4, 8, 20, 60)))
        ]
        bodies = rng.sample(_listed("generic"), rng.randint(1, 2))
        self.pools = {
            "town": _pool(locale, "city"),
            "country": _pool(rng.choice(("en_US", locale)), "country"),
            "language": _pool(locale, "language_name"),
            "noun": [word for word in _pool(locale, "word") if len(word) > 3],
        }
        self.draws: dict[str, Callable[[], str]] = {
            "name": lambda: rng.choice((fake.last_name, fake.last_name, fake.city, fake.first_name))(),
            "word": lambda: english.word().title(),
            "given": fake.first_name,
            "family": fake.last_name,
            "town": fake.city,
            **{part: partial(rng.choice, pool) for part, pool in self.pools.items() if part != "town"},
            "body": lambda: rng.choice(bodies),
            "job": english.job,
            "street": fake.street_name,
            "trade": lambda: rng.choices(trades, [1 / rank for rank in range(1, len(trades) + 1)])[0],
            "alternative": lambda: rng.choice(alternatives),
            "number": lambda: str(rng.randint(1, 10 ** rng.randint(1, 3))),
            "year": lambda: str(rng.randint(1990, 2025)),
            "letter": lambda: rng.choice("ABCDSML"),
            "initials": lambda: "".join(rng.choices(ascii_uppercase, k=3)),
            "code": lambda: fake.bothify(rng.choice(("??-###", "??###?", "?####", "???-##?"))).upper(),
            "model": lambda: fake.bothify(rng.choice(("?%", "?%", "?%#", "%#", "%?"))).upper(),
            "size": lambda: f"{rng.choice((1, 2, 2.5, 5, 12, 25, 50, 100, 250, 500))} {rng.choice(UNITS)}",
            "of": lambda: "of",
            ",": lambda: ",",
        }

    def name(self) -> Name:
        return [(self.draws[part](), part) for part in self.rng.choice(self.patterns).split()]

    def _look_alike(self, word: str, part: str) -> str:
        """Return another proper name, which no single slip makes of this one unless it is very short."""
        rng, other = self.rng, self.draws[part]().lower()
        word = word.replace(" ", "") if rng.random() < 0.5 else word
        at, syllable = rng.randint(len(word) // 2, len(word)), rng.choice("aeiou") + rng.choice("lnrst")
        if rng.random() < (0.9 if part == "country" else 0.5):
            pool = self.pools.get(part) or [self.draws[part]() for _ in range(40)]
            return rng.choice(process.extract(word, pool, scorer=fuzz.ratio, limit=3))[0]
        if len(word) < 6 and rng.random() < 0.5:
            at = rng.randrange(len(word))
            return word[:at] + rng.choice(ascii_lowercase) + word[at + 1 :]
        return rng.choice(
            (
                word[: max(len(word) - rng.randint(2, 3), 3)] + other[-rng.randint(2, 3) :],
                word[:at] + syllable + word[at:],
                word + other[-rng.randint(2, 3) :].removesuffix("s"),  # not a plural
                word[: at - 2] + syllable[::-1] + word[at:],
                other[: rng.randint(1, 3)] + word[rng.randint(0, 2) :].lower(),
            )
        )

    def sibling(self, name: Name) -> Name:
        """Return another entity's name that shares much with this one."""
        rng, name = self.rng, list(name)
        if len(self.patterns) > 1 and rng.random() < 0.3:  # the same words in another pattern
            own = {part: word for word, part in name if part in PROPER or rng.random() < 0.7}
            return [(own.pop(part, word), part) for word, part in self.name()]
        if rng.random() < 0.25:  # one word more
            if len(name) > 1 and rng.random() < 0.4:
                return [*name, (str(rng.randint(2, 4)), "number")]
            part = rng.choice(("alternative", "word"))
            at = rng.choice((0, rng.randint(0, len(name))))
            return [*name[:at], (self.draws[part](), part), *name[at:]]
        if len(name) == 2 and len(self.patterns) > 1 and name[0][1] == "alternative" and rng.random() < 0.5:
            return [(name[0][0] + self._look_alike(name[1][0], "town").lower(), "town")]  # run into one word
        marks = [at for at, (_, part) in enumerate(name) if part in MARKS]
        at = rng.choice(marks if marks and rng.random() < 0.7 else range(len(name)))
        word, part = name[at]
        if part in ("code", "model", "initials", "number") and rng.random() < 0.7:
            place = rng.randrange(len(word))
            other = rng.choice("123456789" if word[place].isdigit() else ascii_uppercase)
            name[at] = word[:place] + other + word[place + (rng.random() < 0.8) :], part
        elif part in PROPER and (len(name) == 1 or rng.random() < 0.4):
            name[at] = self._look_alike(word, part), part
        else:
            name[at] = self.draws[part](), part
        return name

    def names(self, count: int, siblings: float) -> list[Name]:
        """Return at most so many names, no two of which have the same words."""
        names, seen = [], set()
        for _ in range(count):
            name = (
                self.sibling(self.rng.choice(names))
                if names and self.rng.random() < siblings
                else self.name()
            )
            if (words := frozenset(spelt(name).lower().split()) - {",", "of"}) not in seen:
                seen.add(words)
                names.append(name)
        return names


def _repeated(rng: random.Random, chance: float) -> Iterator[None]:
    while rng.random() < chance:
        yield None


def _typed(rng: random.Random, size: int) -> Iterator[list[str]]:
    """Yield the rows of each entity, as people type and shorten its name."""
    inventor = Inventor(rng, rng.choice(PATTERNS))
    often = [rng.random() ** 2 * weight for weight in CHANGES.values()]
    varied, copied = rng.uniform(0.05 if size > 30 else 0.2, 0.7), rng.choice((0, 0, 0.3, 0.6, 0.85))
    varied = 0.95 if size < 60 and rng.random() < 0.1 else varied  # each entity in very many spellings

    def variant(name: Name) -> str:
        for change in dict.fromkeys(rng.choices(list(CHANGES), often, k=rng.choice((1, 1, 1, 2)))):
            name = change(rng, name)
        return spelt(name)

    for name in inventor.names(size, rng.uniform(0.1, 0.7 if size < 40 else 0.4)):
        copies = [spelt(name) for _ in _repeated(rng, copied)]
        yield [spelt(name), *copies, *(variant(name) for _ in _repeated(rng, varied))]


def _styled(rng: random.Random, size: int) -> Iterator[list[str]]:
    """Yield names with and without the titles that most of the list's entities bear, as clubs do."""
    inventor = Inventor(rng, ("town", "town", "town", "word town"))
    titles = [
        [inventor.draws[rng.choice(("word", "trade"))]() for _ in range(rng.randint(1, 3))]
        for _ in range(rng.randint(3, 25))
    ]
    first, varied = rng.random() < 0.5, rng.uniform(0.4, 0.8)
    for name in inventor.names(size + 20, rng.uniform(0, 0.2)):
        title, year = (
            rng.choices(titles, [1 / rank for rank in range(1, len(titles) + 1)])[0],
            inventor.draws["year"](),
        )
        initials = "".join(word[0] for word in title) if len(title) > 1 else title[0][:3]
        styles = [" ".join(title), initials, title[-1], "", ""]
        rows = [rng.choice(styles) for _ in (None, *_repeated(rng, varied))]
        rows = [f"{style} {spelt(name)}" if first else f"{spelt(name)} {style}" for style in rows]
        yield [f"{row} {year}" if rng.random() < 0.05 else row for row in rows]


def _branched(rng: random.Random, size: int) -> Iterator[list[str]]:
    """Yield firms that recur under their bare names, and with the names of their divisions and seats."""
    inventor, bare = Inventor(rng, ("family", "family", "family word", "name trade")), rng.uniform(0.4, 0.8)
    for name in inventor.names(min(size, 80) + 10, 0):
        rows = [spelt(name)]
        for _ in range(min(int(2 * rng.paretovariate(0.9)), 150)):
            more = [
                inventor.draws[rng.choice(("trade", "word", "country", "town"))]()
                for _ in range(rng.randint(1, 3))
            ]
            at = rng.choice((0, 0, len(more)))
            rows.append(
                spelt(name) if rng.random() < bare else " ".join([*more[:at], spelt(name), *more[at:]])
            )
        yield rows


def invented_lists(count: int, rng: np.random.Generator) -> Iterator[KnownList]:
    """Yield lists of 2 to 800 entities, most of them short."""
    for number in range(count):
        own, size = random.Random(int(rng.integers(1 << 31))), int(2 * 400 ** (rng.random() ** 2))
        (make,) = own.choices((_typed, _styled, _branched), (20, 1, 1))
        rows = [(text, entity) for entity, texts in enumerate(make(own, size)) for text in texts]
        texts, entities = zip(*rows, strict=True)
        yield KnownList(
            f"invented {number}", f"invented {number}", pl.Series("text", texts), np.array(entities)
        )

"""The ways in which people write one name differently."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase, ascii_uppercase

type Name = list[tuple[str, str]]  # each word, and the part that it plays
type Change = Callable[[Random, Name], Name]

MARKS = {
    "number",
    "year",
    "letter",
    "code",
    "model",
    "size",
    "initials",
    "alternative",
}  # every character counts
COMPASS = ("North", "South", "East", "West")
FORMS = ("Inc", "Ltd", "LLC", "GmbH", "S.A.", "Co")


def spelt(name: Name) -> str:
    return " ".join(word for word, _ in name)


def _has_marks(name: Name) -> bool:
    return any(part in MARKS for _, part in name)


def _in_one_word(change: Callable[[Random, str], str], least: int, *parts: str) -> Change:
    """Return a change to one word of at `least` so many letters, in one of these `parts` or else any."""

    def changed(rng: Random, name: Name) -> Name:
        fit = [at for at, (word, part) in enumerate(name) if len(word) >= least and part not in MARKS]
        if not (fit := [at for at in fit if not parts or name[at][1] in parts]):
            return name
        at = rng.choice(fit)
        return [*name[:at], (change(rng, name[at][0]), name[at][1]), *name[at + 1 :]]

    return changed


def _typo(rng: Random, word: str) -> str:
    at = rng.randrange(1, len(word) - 1)
    start, letter, end = word[:at], word[at], word[at + 1 :]
    kin = next((kin for kin in ("aeiouy", "csk", "sz", "mn", "dt") if letter in kin), ascii_lowercase)
    slips = (
        start + end,
        start + end[0] + letter + end[1:],
        start + rng.choice(kin) + end,
        start + 2 * letter + end,
        start + letter + rng.choice(ascii_lowercase) + end,
    )
    return rng.choices(slips, (4, 3, 2, 1.5, 1))[0]


def _misdoubled(rng: Random, word: str) -> str:
    """Double the wrong consonant."""
    single = "".join(letter for letter, last in zip(word, " " + word, strict=False) if letter != last)
    at = rng.choice([at for at, letter in enumerate(single) if at and letter in "lmnprst"] or [len(single)])
    return single[: at + 1] + single[at:]


def _by_ear(rng: Random, word: str) -> str:
    """Mishear a few of the vowels inside a word."""
    inside = (
        rng.choice("aeiou") if letter in "aeiou" and rng.random() < 0.4 else letter for letter in word[2:-1]
    )
    return word[:2] + "".join(inside) + word[-1]


def _shortened(rng: Random, word: str) -> str:
    return word[: rng.randint(3, min(5, len(word) - 3))]


def _without_vowels(rng: Random, word: str) -> str:
    return (word[0] + "".join(letter for letter in word[1:] if letter not in "aeiou"))[: rng.randint(3, 6)]


def _other_number(_: Random, word: str) -> str:
    if word.endswith(("o", "x", "h", "ss")):
        return word + "es"
    return word.removesuffix("s") if word[-1] == "s" else word + "s"


def _parted(rng: Random, word: str) -> str:
    at = rng.randint(3, len(word) - 3)
    return f"{word[:at]} {word[at:]}"


def _joined(rng: Random, name: Name) -> Name:
    if _has_marks(name):
        return [(word.replace("-", "").replace(" ", ""), part) for word, part in name]
    text = spelt(name)
    spaces = [at for at, letter in enumerate(text) if letter == " "]
    at = rng.choice(spaces or [len(text)])
    return [(text.replace(" ", "") if rng.random() < 0.3 else text[:at] + text[at + 1 :], "")]


def _filed(rng: Random, name: Name) -> Name:
    at = name.index(("of", "of")) + 1 if ("of", "of") in name else rng.randrange(len(name))
    return [*name[at:], (",", ","), *name[:at]] if at else name


def _with_initial(_: Random, name: Name) -> Name:
    return [(word[0] if word in COMPASS and len(name) > 1 else word, part) for word, part in name]


def _cut_short(rng: Random, name: Name) -> Name:
    return name if _has_marks(name) else [(spelt(name)[: rng.randint(18, 30)], "")]


def _without_trade(_: Random, name: Name) -> Name:
    return name[:-1] if len(name) > 2 and name[-1][1] == "trade" else name


def _qualified(rng: Random, name: Name) -> Name:
    extra = "".join(rng.choices(ascii_uppercase, k=rng.choice((2, 2, 6))))
    return [*name, (rng.choice(("({})", ", {}")).format(extra), "")]


def _as_acronym(rng: Random, name: Name) -> Name:
    words = [word for word in spelt(name).split() if word[0].isupper()]
    if len(words) < 3 or _has_marks(name):
        return name
    first = rng.choice((0, len(words) - 2))
    return [(" ".join([*words[:first], "".join(word[0] for word in words[first:])]), "initials")]


# Each change, and how often it is made on average.
CHANGES: dict[Change, float] = {
    _in_one_word(_typo, 5): 6.0,
    _in_one_word(_misdoubled, 7): 1.0,
    _in_one_word(_by_ear, 7): 0.7,
    _in_one_word(_shortened, 7, "trade", "body"): 2.0,
    _in_one_word(_without_vowels, 7, "trade"): 0.5,
    _in_one_word(_other_number, 5, "trade", "word", "noun"): 1.5,
    _in_one_word(_parted, 7): 0.5,
    _joined: 1.5,
    _filed: 1.0,
    _cut_short: 0.7,
    _with_initial: 1.0,
    _without_trade: 0.5,
    _qualified: 0.5,
    _as_acronym: 0.3,
    lambda rng, name: [*name, (rng.choice(FORMS), "")]: 0.5,
    lambda rng, name: [("A" if len(name) > 2 and rng.random() < 0.5 else "The", ""), *name]: 0.4,
}

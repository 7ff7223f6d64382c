"""Lists of people's names: alone, in any order or script, and with firms among them."""

import random
from itertools import product

import polars as pl
import pytest

import strclust

GIVEN = ["Alma", "Bertram", "Corinne", "Desmond", "Edith", "Fergus", "Greta", "Horace", "Imogen", "Jasper"]
FAMILY = ["Ashby", "Blake", "Cobb", "Dunmore", "Ewart", "Finch", "Grimsby", "Halloran", "Ingleby", "Kerr"]
# Each given name and each family name, in its own script and in Latin letters. Many are a letter apart.
SCRIPTS = {
    "Korean": (
        "영희=Young-hee 영호=Yeongho 정숙=Jung-sook 정수=Jeong-su "
        "민준=Minjun 민서=Min-seo 순자=Soon-ja 지우=Ji-woo",
        "김=Kim 이=Lee 박=Park 최=Choi 정=Jung 장=Jang 조=Cho 윤=Yoon",
        "{family}{given}",
    ),
    "Japanese": (
        "ヨウコ=Yoko ユウコ=Yuko ユキ=Yuki ナオト=Naoto "
        "ナオコ=Naoko リョウスケ=Ryosuke アスカ=Asuka チヨ=Chiyo",
        "サトウ=Sato サイトウ=Saito カトウ=Kato イトウ=Ito "
        "ハヤシ=Hayashi コバヤシ=Kobayashi イノウエ=Inoue オオタ=Ota",
        "{family} {given}",
    ),
    "Russian": (
        "Юрий=Iurii Фёдор=Fyodor Яков=Jakow Алексей=Alexei "
        "Евгений=Yevgeny Михаил=Michail Пётр=Pyotr Глеб=Gleb",
        "Щукин=Shchukin Жуков=Zhukov Цветков=Zwetkow "
        "Хохлов=Khokhlov Ершов=Yershov Чернов=Tschernow Белов=Belov",
        "{family} {given} Петрович",
    ),
    "Greek": (
        "Ευάγγελος=Evangelos Χρήστος=Christos Θεόδωρος=Theodoros Σπύρος=Spiros Φώτιος=Fotios Ηλίας=Ilias",
        "Μπακάλης=Bakalis Χατζής=Hatzis Ξενάκης=Xenakis Οικονόμου=Ikonomou Ντούκας=Doukas Ψαρράς=Psarras",
        "{given} {family}",
    ),
}


def some(givens, families, size):
    everyone = list(product(givens, families))
    return random.Random(size).sample(everyone, min(size, len(everyone)))


def assert_matched(one, other, partners=1.0):
    """Check that each name is linked and joined to its own counterpart, and to nothing else."""
    other = other[: int(partners * len(other))]
    links = strclust.link(pl.DataFrame({"name": one}), pl.DataFrame({"name": other}))
    assert links.pairs.tolist() == [[row, row] for row in range(len(other))]
    labels = list(strclust.dedupe(pl.DataFrame({"name": one + other})).labels)
    assert labels[len(one) :] == labels[: len(other)]
    assert len(set(labels)) == len(one)


@pytest.mark.parametrize("size", [10, 100])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dr. {given} M. {family}", "{family}, {given}"),
        ("{given} {family}", "{family} {given}"),
        ("{given} Morgan {family}, Ph.D.", "{FAMILY} {GIVEN} M"),
        ("{given} {family} Ruiz", "{family} Ruiz {given}"),
    ],
)
def test_lone_names_in_any_order(one, other, size):
    parts = [
        {"given": given, "family": family, "GIVEN": given.upper(), "FAMILY": family.upper()}
        for given, family in some(GIVEN, FAMILY, size)
    ]
    assert_matched(*([style.format(**name) for name in parts] for style in (one, other)), partners=0.8)


def test_lone_names_by_their_initials():
    names = list(zip(GIVEN, FAMILY, strict=False))
    left = pl.DataFrame({"name": [f"{given} {family}" for given, family in names]})
    right = pl.DataFrame({"name": [f"{family} {given[0]}" for given, family in names[:8]] + ["Ingleby T"]})
    assert strclust.link(left, right).pairs.tolist() == [[row, row] for row in range(8)]


@pytest.mark.parametrize("size", [10, 60])
@pytest.mark.parametrize(("givens", "families", "layout"), SCRIPTS.values(), ids=SCRIPTS)
def test_lone_names_across_scripts(givens, families, layout, size):
    names = some(*([pair.split("=") for pair in words.split()] for words in (givens, families)), size)
    native = [layout.format(given=given[0], family=family[0]) for given, family in names]
    assert_matched(native, [f"{given[1]} {family[1]}" for given, family in names], partners=0.8)


def test_firms_among_people_are_named_by_their_own_column(people):
    firms = [
        (f"{first} & {second}", f"{number % 900} {first} Wharf", f"603{number}")
        for (first, second), number in zip(
            product(FAMILY[:4], FAMILY[4:]), range(5_550_100, 6_000_000, 1_337), strict=False
        )
    ]
    rows = [("", "", name, *contacts) for name, *contacts in firms]
    rows += [("", "", f"{name.upper()} INC", street, "") for name, street, _ in firms]
    rows += [(given, name.split()[0], name, *contacts) for given in GIVEN[:2] for name, *contacts in firms]
    others = people.rows.head(400).select(
        "first_name",
        "last_name",
        pl.format("{} Household", "last_name").alias("firm"),
        "street_address",
        "phone",
    )
    headers = ["First Name", "Last Name", "Account Name", "Mailing Street", "Phone"]
    labels = list(strclust.dedupe(pl.DataFrame(rows + others.rows(), headers, orient="row")).labels)
    assert labels[: len(firms)] == labels[len(firms) : 2 * len(firms)]
    assert len(set(labels[: len(rows)])) == 3 * len(firms)

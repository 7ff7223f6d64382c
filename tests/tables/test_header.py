import random

import pytest

from strclust.tables import load

# Words that no list of ours holds, so that only the layout can tell.
HEADERS = {
    "Georgian": ["მფლობელი", "უბანი", "ნომერი", "დღე"],
    "Amharic": ["ባለቤት", "ሰፈር", "ቁጥር", "ቀን"],
    "Tamil": ["உரிமையாளர்", "தெரு", "எண்", "நாள்"],
    "Welsh": ["Perchennog", "Cyfeiriad", "Rhif", "Diwrnod"],
}
NUMBERINGS = ["{word}", "{n}. {word}", "{n:02}_{word}", "{word} ({n})", "3.{n} {word}", "Q10{n}", "{n}"]
TITLES = [[], ["ანგარიში 2024", ""], ["ዝርዝር;;;", "01.02.2024;;;"]]


def records(seed):
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices("აბგდევზთ", k=6))

    return [
        f"{word()} {word()};{rng.randint(1, 99)} {word()};{rng.randrange(10**8)};{rng.randint(1, 28)}.03.1999"
        for _ in range(30)
    ]


def read(tmp_path, lines):
    (tmp_path / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    return load(tmp_path / "list.csv")


@pytest.mark.parametrize("script", HEADERS)
@pytest.mark.parametrize("numbering", NUMBERINGS)
def test_a_header_is_found_in_any_script_however_it_is_numbered(tmp_path, script, numbering):
    header = [numbering.format(word=word, n=n) for n, word in enumerate(HEADERS[script], 1)]
    for titles in TITLES:
        table = read(tmp_path, [*titles, ";".join(header), *records(0)])
        assert (table.names, len(table)) == (header, 30)


def test_no_record_is_taken_for_a_header(tmp_path):
    for seed in range(40):
        assert len(read(tmp_path, records(seed))) == 30


@pytest.mark.parametrize("lines", [["x,y,z", "1,2,3", "4,9,2"], ["1 Elm,2 Oak,3 Ash", "4 Elm,5 Oak,6 Ash"]])
def test_a_record_that_happens_to_count_is_kept(tmp_path, lines):
    assert len(read(tmp_path, lines)) == 2

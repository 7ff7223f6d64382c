import csv

import openpyxl
import polars as pl
import pytest
import xlsxwriter

import strclust
from strclust import StrclustError
from strclust.jobs.review import marks as review


def lines_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, lines, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(lines[0]), **dialect)
        writer.writeheader()
        writer.writerows(lines)


def together(result, name, other):
    ids = result.table.filter(pl.col("name").is_in([name, other]))["cluster_id"]
    return ids.n_unique() == 1


@pytest.fixture
def refused(customers, tmp_path):
    """A review file in which the two Quillens are marked no."""
    numbered = customers.with_row_index("id", 1)
    strclust.dedupe(numbered, review=(path := tmp_path / "review.csv"))
    save(path, [line | {"same": "No" * ("Quillen" in line["left_name"])} for line in lines_of(path)])
    return path


def test_marks_survive_a_new_order_new_rows_new_numbers_and_a_spreadsheet(customers, people, refused):
    resaved = [line | {"left_zip": line["left_zip"].lstrip("0"), "note": "é"} for line in lines_of(refused)]
    save(refused, resaved[::-1], "cp1252", delimiter=";")
    later = pl.concat([customers.drop("city").reverse(), people(30)]).join(
        customers.select("name", "city").unique(), on="name", how="left"
    )
    later = later.with_columns(pl.col("zip").str.strip_chars_start("0")).with_row_index("id", 1)
    result = strclust.dedupe(later, review=refused)
    assert not together(result, "Robert Quillen", "Bob Quillen")
    assert "obeyed 1 mark" in result.summary
    assert refused.read_bytes().count("é".encode("cp1252")) == len(resaved)


def test_a_mark_outlasts_the_absence_of_its_rows(customers, refused):
    assert "Kept 1 mark" in strclust.dedupe(customers.tail(4), review=refused).summary
    assert not together(strclust.dedupe(customers, review=refused), "Robert Quillen", "Bob Quillen")


def test_a_mark_binds_every_copy_of_its_rows(customers, refused):
    labels = strclust.dedupe(pl.concat([customers, customers]), review=refused).labels
    assert labels[0] == labels[6] != labels[2] == labels[8]


def test_rows_that_differ_only_in_their_id_can_be_kept_apart(customers, tmp_path):
    (path := tmp_path / "review.csv").write_text("left_row,right_row,same\n4,7,no\n")
    numbered = pl.concat([customers, customers[3]]).with_row_index("id", 1)
    for rows in (numbered, numbered.reverse()):
        assert not together(strclust.dedupe(rows, review=path), "Tobias Wrenfield", "Tobias Wrenfield")


def test_the_file_is_topped_up_and_no_pair_is_asked_twice(people, tmp_path, monkeypatch):
    monkeypatch.setattr(review, "OPEN_PAIRS", 5)
    rows, path = people(60), tmp_path / "review.csv"
    for _ in range(2):
        strclust.dedupe(rows, review=path)
    first = lines_of(path)
    assert len(first) == 5
    save(
        path,
        [line | {"same": mark} for line, mark in zip(first, ["yes", "y", "unsure", "", ""], strict=True)],
    )
    strclust.dedupe(rows, review=path)
    lines = lines_of(path)
    assert [line["same"] for line in lines] == ["yes", "y", "unsure", *[""] * 5]
    assert len({frozenset((line["left_key"], line["right_key"])) for line in lines}) == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left_row,right_row,same\n1,2,yes\n5,6,no\n2,4,yes\n1,4,no\n", "Lines 2, 4 and 5 .* contradict"),
        ("left_row,right_row,same\n1,2,yes\n2,1,no\n", "Lines 2 and 3 .* contradict"),
        ("left_row,right_row,same\n1,2,yse\n", 'Line 2 .* "yse"'),
        ("left_row,right_row,same\n1,99,yes\n", "Line 2 .* no row number"),
        ("name,zip\nAnn,1\n", "not a review file"),
    ],
)
def test_a_faulty_file_is_named_and_left_alone(customers, tmp_path, text, message):
    (path := tmp_path / "review.csv").write_text(text)
    with pytest.raises(StrclustError, match=message):
        strclust.dedupe(customers, review=path)
    assert path.read_text() == text


def test_no_formula_runs_from_a_csv_however_often_it_is_rewritten(customers, tmp_path):
    rows = customers.with_columns(note=pl.Series(["=1+1", "'tis", "@x", "", "-2", ""]))
    for _ in range(2):
        strclust.dedupe(rows, ignore="note", review=tmp_path / "review.csv")
    notes = {line[side] for line in lines_of(tmp_path / "review.csv") for side in ("left_note", "right_note")}
    assert notes == {"'=1+1", "''tis", "'@x", "'-2"}


def test_a_workbook_has_a_drop_down_and_keeps_what_the_person_added(customers, people, tmp_path):
    rows, path = customers.with_columns(note=pl.lit("=1+1\x01")), tmp_path / "review.xlsx"
    strclust.dedupe(rows, ignore="note", review=path)
    book = openpyxl.load_workbook(path)
    sheet = book.active
    assert sheet["C1"].value == "same"
    assert [(rule.formula1, str(rule.sqref)) for rule in sheet.data_validations.dataValidation] == [
        ('"yes,no,unsure"', "C2:C3")
    ]
    assert {cell.data_type for row in sheet.iter_rows() for cell in row if cell.value} == {"s"}
    sheet["C2"], sheet["C3"] = "no", False
    sheet["C2"].comment = openpyxl.comments.Comment("rang them", "me")
    book.create_sheet("Mine", 0).append(["keep", "this"])
    book.save(path)

    result = strclust.dedupe(pl.concat([people(20), rows], how="diagonal"), ignore="note", review=path)
    assert result.sizes[-6:].tolist() == [1] * 6
    book = openpyxl.load_workbook(path)
    assert (book["Mine"]["B1"].value, book["Review"]["C2"].comment.text) == ("this", "rang them")
    assert book["Review"].max_row > 3


def test_marks_given_by_formulas_are_not_lost(customers, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "review.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 1, "My answers")
        sheet.write_row(2, 1, ["left_row", "right_row", "same"])
        sheet.write_row(4, 1, [1, 3])
        sheet.write_formula(4, 3, '=IF(B5=1,"no","")', value="no")
    for _ in range(2):
        assert strclust.dedupe(customers, review=path).labels.tolist() == [1, 2, 3, 4, 2, 5]


@pytest.mark.parametrize("header", ["left_customer_no,right_customer_no", "left_id,right_id"])
def test_a_pair_is_given_by_its_ids_and_follows_them_through_any_edit(customers, tmp_path, header):
    rows = customers.with_columns(customer_no=pl.Series(["c1", "c2", "C1", "c4", "c5", "c6"]))
    (path := tmp_path / "review.csv").write_text(f"{header},same\nc1,C1,no\nc4,c6,yes\nc4,gone,no\n")
    edited = rows.with_columns(pl.col("address") + " East", pl.col("name") + "s").reverse()
    for table, labels in ((rows, [1, 2, 3, 4, 2, 4]), (edited, [1, 2, 1, 3, 2, 4])):
        result = strclust.dedupe(table, review=path, id="customer_no")
        assert result.labels.tolist() == labels
        assert result.facts["warnings"][-1].startswith("Kept 1 mark without effect")


def test_twins_that_lost_what_told_them_apart_bind_nothing(customers, people, tmp_path):
    (path := tmp_path / "review.csv").write_text("left_row,right_row,same\n4,7,no\n4,6,yes\n7,6,no\n")
    rows = pl.concat([customers, customers[3]])
    strclust.dedupe(rows.with_row_index("line", 1), review=path)
    shifted = pl.concat([people(10, repeats=0), rows], how="diagonal").with_row_index("line", 1)
    assert "Kept 3 marks" in strclust.dedupe(shifted, review=path).summary


def test_a_no_holds_for_a_copy_under_another_line_number(customers, tmp_path):
    (path := tmp_path / "review.csv").write_text("left_row,right_row,same\n1,3,no\n")
    rows = pl.concat([customers, customers[0], customers[2]]).with_row_index("line", 1)
    labels = strclust.dedupe(rows, review=path).labels
    assert labels[0] == labels[6] != labels[2] == labels[7]


def test_a_csv_keeps_its_title_its_stray_cells_and_the_persons_formulas(customers, tmp_path):
    text = "My answers,,,\n\nleft_row,right_row,same,why\n1,3,no,=A1\n\n,,,a remark\n"
    (path := tmp_path / "review.csv").write_text(text)
    assert strclust.dedupe(customers, review=path).labels.tolist() == [1, 2, 3, 4, 2, 5]
    for before, after in zip(text.splitlines(), path.read_text().splitlines(), strict=False):
        assert after.startswith(before)


def test_marks_on_another_sheet_count_unless_ours_says_otherwise(customers, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "review.xlsx") as book:
        for title, lines in (("Copy", [[1, 3, "no"], [2, 5, "no"]]), ("Review", [[3, 1, "yes"]])):
            sheet = book.add_worksheet(title)
            for at, line in enumerate([["left_row", "right_row", "same"], *lines]):
                sheet.write_row(at, 0, line)
    for table, labels in ((customers, [1, 2, 1, 3, 4, 5]), (customers.reverse(), [1, 2, 3, 4, 5, 4])):
        result = strclust.dedupe(table, review=path)
        assert result.labels.tolist() == labels
        assert '1 mark came from other sheets. Line 3 (sheet "Copy")' in result.summary


def test_a_new_workbook_shows_the_compared_columns_and_folds_the_rest(customers, tmp_path):
    rows = customers.select(pl.lit("x").alias("note"), pl.all())
    strclust.dedupe(rows, columns="name,address", review=tmp_path / "review.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "review.xlsx").active
    assert [cell.value for cell in sheet[1][4:9:2]] == ["left_name", "left_address", "left_note"]
    folded = sheet.column_dimensions["I"]
    assert (folded.hidden, folded.outline_level, sheet.column_dimensions["G"].hidden) == (True, 1, False)


def test_a_file_of_a_later_format_is_refused(customers, tmp_path):
    (path := tmp_path / "review.csv").write_text("same,left_key,right_key\nyes,v3 a,v3 b\n")
    with pytest.raises(StrclustError, match="format 3"):
        strclust.dedupe(customers, review=path)

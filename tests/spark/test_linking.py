import polars as pl
import pytest

import strclust


def _sides(people):
    right = people[1200:].rename({"first_name": "given", "last_name": "surname"})
    return pl.concat([people[:1200], people[:30]]), pl.concat(
        [right, people[:20].rename({"first_name": "given", "last_name": "surname"})]
    )


@pytest.mark.parametrize("spark", ["classic"], indirect=True)
def test_files_get_the_very_links_and_questions_of_one_machine(spark, spread, people, tmp_path):
    files = tmp_path / "left.csv", tmp_path / "right.parquet"
    left, right = _sides(people)
    left.write_csv(files[0])
    right.write_parquet(files[1])
    summaries = []
    for name, session in (("alone", None), ("spark", spark)):
        (folder := tmp_path / name).mkdir()
        (folder / "pairs.csv").write_text("left_row,right_row,same\n700,3,yes\n1,801,no\n")
        links = strclust.link(*files, review=folder / "pairs.csv", spark=session)
        links.write(*(folder / f"{part}.csv" for part in ("links", "left", "right")))
        summaries.append(links.summary.replace(str(folder), ""))
    assert [699, 2] in links.pairs.tolist()
    assert summaries[0] == summaries[1]
    for file in (tmp_path / "alone").iterdir():
        assert (tmp_path / "spark" / file.name).read_text() == file.read_text(), file.name


@pytest.mark.parametrize("spark", ["connect"], indirect=True)
def test_frames_give_a_frame_of_pairs(spark, people):
    left, right = people[:1000], people[1000:]
    alone = strclust.link(left, right, how="one-to-one")
    frames = (spark.createDataFrame(side.to_arrow()) for side in (left, right))
    table = pl.from_arrow(strclust.link(*frames, how="one-to-one").table.toArrow())
    assert table["left_row"].is_unique().all()
    assert table["right_row"].is_unique().all()
    assert table["right_email"].equals(right["email"].gather(table["right_row"]))
    found, expected = set(table["left_row", "right_row"].rows()), set(map(tuple, alone.pairs.tolist()))
    assert found == expected


def test_short_and_empty_tables(spark):
    members = [{"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene"}]
    donors = [("Robert Quillen", "27 Tanner Row, Dayton"), ("FARTHING, Ione", "9 Old Kiln Rd, Keene")]
    donors = spark.createDataFrame(donors, "donor string, street string")
    assert strclust.link(members, donors).pairs.tolist() == [[0, 1]]
    assert strclust.link(members, donors.limit(0)).table.count() == 0

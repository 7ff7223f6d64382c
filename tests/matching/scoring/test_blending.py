import numpy as np

import strclust
from strclust.fields.field import Comparisons
from strclust.matching.scoring.blending import GREATEST_LIFT, Blend, fit_blend


def alike(similarity):
    both = np.tile(np.asarray(similarity, np.float32), (2, 1))
    return Comparisons(np.ones(both.shape, np.uint8), np.zeros_like(both), both)


def test_values_that_wander_between_columns_are_found(recordings):
    rows = recordings.make(300)
    moved = [
        {"title": f"{row['artist']} - {row['title']} ({row['album']})", "artist": "", "album": ""}
        if at % 3 == 0
        else row | {"title": recordings.slipped(row["title"])}
        for at, row in enumerate(rows)
    ]
    result = strclust.dedupe(rows + moved)
    assert result.run.found.matcher.model.blend is not None
    assert strclust.evaluate(result.labels, np.arange(600) % 300).f1 > 0.99


def test_a_plain_conflict_outweighs_equal_words():
    assert Blend(cut=-4).applied(np.array([-GREATEST_LIFT - 1]), alike([1]))[0] < 0


def test_a_heap_that_the_model_rejects_is_not_let_in():
    def blend(matches, siblings):
        counts = [2000, siblings, matches]
        return fit_blend(np.repeat([-9.0, -2.0, 3.0], counts), alike(np.repeat([0.2, 0.9, 0.9], counts)))

    assert blend(matches=300, siblings=60) is not None
    assert blend(matches=60, siblings=300) is None
    assert blend(matches=10, siblings=0) is None

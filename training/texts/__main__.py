"""Train the trees of the learned text similarity, and print their accuracy on sets held aside.

    python -m training.texts SETS

SETS is the folder of collections that `benchmarks.accuracy` reads. The sets are dealt into folds, and each is
scored by trees that learned from the other folds alone. The trees that ship then learn from all.
"""

import argparse
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy import outcome_of, print_calibration, print_scores
from benchmarks.labelled import LabelledSet, read_sets
from strclust.arrays.trees import Trees
from strclust.fields.kinds.text import similarity
from strclust.fields.kinds.text.similarity import TREES_FILE, TextTrees
from strclust.runtime.threads import each
from training.texts.boosting import grow
from training.texts.examples import Lesson, context_lesson, pair_lesson
from training.texts.invented import invented_lists
from training.texts.lists import KnownList, as_two_lists, drawn_from, known_list
from training.texts.scripts import across_scripts

SETS = tomllib.loads(Path(__file__).with_name("sets.toml").read_text(encoding="utf-8"))
SEED, FOLDS = 0, 3
INVENTED_LISTS = 1200
TOPIC_WEIGHT, INVENTED_WEIGHT = 0.5, 0.2  # beside 1 for a set that is the only one of its kind
ROUNDS = {"pair": 160, "within": 240, "across": 200}
# What tells short texts apart is rare among the pairs, and needs small leaves. Links gain nothing.
SMALL_LEAVES = {
    "learning_rate": 0.14,
    "lambda_l2": 8.0,
    "min_sum_hessian_in_leaf": 0.5,
    "min_data_in_leaf": 30,
}


def fold_of(source: str) -> int:
    source = SETS.get(source, {}).get("repeats", source)
    return int(SETS.get(source, {}).get("fold", zlib.crc32(source.encode()) % FOLDS))


def known_lists(sets: Sequence[LabelledSet], rng: np.random.Generator) -> Iterator[KnownList]:
    for labelled in sets:
        known, topic = (
            known_list(labelled, SETS.get(labelled.name, {}).get("column")),
            labelled.name not in SETS,
        )
        known = replace(known, weight=TOPIC_WEIGHT) if topic else known
        yield from drawn_from(known, rng, topic) if known.name == known.source else [known]
    for known in invented_lists(INVENTED_LISTS, rng):
        yield (known := replace(known, weight=INVENTED_WEIGHT))
        if rng.random() < 0.25:
            yield replace(next(as_two_lists(known, rng)), weight=INVENTED_WEIGHT)
        if rng.random() < 0.1:
            yield from across_scripts(known, rng)


def by_folds(name: str, found: Sequence[Lesson | None]) -> list[Trees]:
    """Return the trees that learn without each fold, and last those that learn from all."""
    lessons = [lesson for lesson in found if lesson]

    def without(fold: int) -> Trees:
        examples = [lesson.examples for lesson in lessons if fold_of(lesson.source) != fold]
        settings = {} if name == "across" else SMALL_LEAVES
        return grow(lessons[0].names, examples, ROUNDS[name], SEED, **settings)

    return each(without, range(FOLDS + 1))


def train(sets: Sequence[LabelledSet]) -> list[TextTrees]:
    rng = np.random.default_rng(SEED)
    lists = [known for known in known_lists(sets, rng) if known.has_pairs]
    pair = by_folds("pair", [pair_lesson(known, rng) for known in lists])
    # The context is scored by trees that never met the list, as it will be in use.
    lessons = {known: context_lesson(known, pair[fold_of(known.source)], rng) for known in lists}
    within = by_folds("within", [lesson for known, lesson in lessons.items() if known.right is None])
    across = by_folds("across", [lesson for known, lesson in lessons.items() if known.right is not None])
    return [TextTrees(*trees) for trees in zip(pair, within, across, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", type=Path, help="the folder of collections of labelled sets")
    parent = parser.parse_args().sets
    sets = read_sets(parent, SETS)
    *folds, shipped = train([labelled for labelled in sets if "repeats" not in SETS.get(labelled.name, {})])
    arrays = {
        f"{name}.{part}": array
        for name, trees in shipped._asdict().items()
        for part, array in trees._asdict().items()
    }
    np.savez_compressed(str(TREES_FILE), allow_pickle=False, **arrays)

    outcomes = {}
    for labelled in sets:
        if labelled.tables[0].width == 1:
            with patch.object(
                similarity, "_shipped", return_value=folds[fold_of(labelled.name.removesuffix("_half"))]
            ):
                outcomes[labelled] = outcome_of(labelled)
    print_scores(outcomes, parent)
    print_calibration(outcomes)


if __name__ == "__main__":
    main()

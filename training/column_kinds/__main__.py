"""Train the model that tells a column's kind from its values, and write its weights into the package.

python -m training.column_kinds            # on every locale
python -m training.column_kinds --check    # without some languages; print its accuracy on those
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

from strclust.fields.inference.classifier import (
    BITS,
    CLASSES,
    WEIGHTS,
    Weights,
    classify,
    column_features,
    n_grams,
    value_scores,
)
from training.column_kinds.values import LOCALES, Writer

SEED = 7
KEPT_ASIDE = ("hu", "sv", "pt", "uk", "id", "lt", "ko")  # by --check
VALUES_A_CLASS = 520  # in each locale
COLUMNS_A_CLASS = 48
COLUMN_SIZES = (2, 3, 4, 4, 6, 6, 10, 20, 40, 60)
FOLDS = 2
NETWORKS = 4  # side by side they are one wider network, which depends less on its seed
STRAYS = (0, 0, 0.1, 0.25)  # the share of a column's values that belong in some other column
# How a column is retyped: mostly not at all.
HABITS: tuple[Callable[[str], str], ...] = (str, str, str, str, str.upper, str.lower, anyascii)


type Linear = tuple[np.ndarray, np.ndarray]


class Pool(NamedTuple):
    """Distinct values of one style."""

    language: str
    label: int
    values: list[str]
    columns: int  # that are drawn from it


def pools(seed: int) -> Iterator[Pool]:
    chance = random.Random(seed)
    for number, locale in enumerate(LOCALES):
        for name, styles in Writer(locale, seed + number).styles().items():
            for style in 2 * styles:
                habit, count = chance.choice(HABITS), VALUES_A_CLASS // (2 * len(styles))
                values = dict.fromkeys(habit(style()).strip() for _ in range(count))
                columns = round(COLUMNS_A_CLASS / (2 * len(styles)))
                yield Pool(locale[:2], CLASSES.index(name), [*filter(None, values)], columns)


def fit_values(taught: Sequence[Pool]) -> Linear:
    """Return the linear model of single values: its weights in bytes, and their scale."""
    blocks = []
    for pool in taught:
        rows, columns, entries = n_grams(pool.values)
        blocks.append(csr_matrix((entries, (rows, columns)), (len(pool.values), 1 << BITS)))
    labels = np.repeat([pool.label for pool in taught], [len(pool.values) for pool in taught])
    model = SGDClassifier(
        "log_loss", alpha=4e-6, max_iter=4, tol=None, average=True, fit_intercept=False, random_state=SEED
    )
    model.fit(vstack(blocks, format="csr"), labels)
    scale = np.abs(model.coef_).max(axis=1) / 127
    grams = np.round(model.coef_.T / scale).astype(np.int8)
    return np.ascontiguousarray(grams), scale.astype(np.float32)


def draw_columns(
    pools: Sequence[Pool], linear: Linear, chance: random.Random
) -> Iterator[tuple[np.ndarray, int]]:
    """Yield the features and the class of columns drawn from these pools."""
    scored = [list(zip(pool.values, value_scores(pool.values, *linear), strict=True)) for pool in pools]
    for pool, own in zip(pools, scored, strict=True):
        for _ in range(pool.columns):
            column = chance.sample(own, min(chance.choice(COLUMN_SIZES), len(own)))
            column += [
                chance.choice(chance.choice(scored)) for _ in range(int(chance.choice(STRAYS) * len(column)))
            ]
            values, scores = zip(*column, strict=True)
            yield column_features(values, np.array(scores)), pool.label


def fit(taught: Sequence[Pool]) -> Weights:
    """Fit both stages. The second learns from values that the first has not seen, often in a new language."""
    chance, columns = random.Random(SEED), []
    languages = sorted({pool.language for pool in taught})
    strange = {
        language: at // 2 % FOLDS for at, language in enumerate(languages) if at % 2 and language != "en"
    }
    folds = [strange.get(pool.language, at % FOLDS) for at, pool in enumerate(taught)]
    for fold in range(FOLDS):
        linear = fit_values([pool for pool, own in zip(taught, folds, strict=True) if own != fold])
        unseen = [pool for pool, own in zip(taught, folds, strict=True) if own == fold]
        columns += draw_columns(unseen, linear, chance)
    features, labels = zip(*columns, strict=True)
    networks = [
        MLPClassifier((32,), alpha=0.5, max_iter=100, early_stopping=True, random_state=SEED + number).fit(
            np.array(features), labels
        )
        for number in range(NETWORKS)
    ]
    hidden, output, hidden_bias, output_bias = zip(
        *((*n.coefs_, *n.intercepts_) for n in networks), strict=True
    )
    averaged = np.vstack(output) / NETWORKS, np.mean(output_bias, axis=0)
    return Weights(*fit_values(taught), np.hstack(hidden), np.hstack(hidden_bias), *averaged)


def check(everything: Sequence[Pool]) -> None:
    weights = fit([pool for pool in everything if pool.language not in KEPT_ASIDE])
    right, seen = Counter(), Counter()
    for pool in (pool for pool in everything if pool.language in KEPT_ASIDE):
        found, name = classify(pool.values, weights), CLASSES[pool.label]
        seen[name] += 1
        right[name] += max(found, key=found.get) == name
    for name in CLASSES:
        print(f"{name:14}{right[name] / seen[name]:6.2f}")
    print(f"{'all columns':14}{right.total() / seen.total():6.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--check", action="store_true", help="score languages that are kept aside; write nothing"
    )
    arguments, everything = parser.parse_args(), [pool for pool in pools(SEED) if pool.values]
    if arguments.check:
        check(everything)
    else:
        np.savez_compressed(WEIGHTS, **fit(everything)._asdict())


if __name__ == "__main__":
    main()

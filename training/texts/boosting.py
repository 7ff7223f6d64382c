"""Grow boosted trees with LightGBM, and lay them out as the package's plain arrays."""

from typing import Any, NamedTuple

import lightgbm
import numpy as np

from strclust.arrays.trees import Trees

DEPTH = 6
SETTINGS = {
    "objective": "cross_entropy",
    "max_depth": DEPTH,
    "num_leaves": 40,
    "learning_rate": 0.1,
    "feature_fraction": 0.2,
    "min_data_in_leaf": 60,
    "min_sum_hessian_in_leaf": 2.0,
    "lambda_l2": 30.0,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "use_missing": False,
    "boost_from_average": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
# More of a feature whose name holds one of these never makes a match likelier, whatever the sets show.
AGAINST = ("replaced: ", "slips", "inexact marks")


class Examples(NamedTuple):
    values: np.ndarray  # one row a pair, one column a feature
    truth: np.ndarray
    weights: np.ndarray
    start: np.ndarray  # the log odds that the trees add to


def _full_tree(tree: dict[str, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a tree as a full one: below a leaf, every test fails."""
    splits, leaves = np.zeros(1 << DEPTH, np.uint8), np.zeros(1 << DEPTH, np.float32)
    limits = np.full(1 << DEPTH, np.inf, np.float32)

    def place(node: dict[str, Any], number: int) -> None:
        if "leaf_value" in node:
            leaves[(number << DEPTH + 1 - number.bit_length()) - len(leaves)] = node["leaf_value"]
        else:
            splits[number], limits[number] = node["split_feature"], node["threshold"]
            place(node["left_child"], 2 * number)
            place(node["right_child"], 2 * number + 1)

    place(tree["tree_structure"], 1)
    return splits, limits, leaves


def laid_out(model: lightgbm.Booster, names: list[str]) -> Trees:
    trees = map(_full_tree, model.dump_model()["tree_info"])
    return Trees(np.array(names), *map(np.array, zip(*trees, strict=True)))


def grow(names: list[str], parts: list[Examples], rounds: int, seed: int, **settings: Any) -> Trees:
    values, truth, weights, start = map(np.concatenate, zip(*parts, strict=True))
    data = lightgbm.Dataset(values, truth, weight=weights / weights.mean(), init_score=start)
    signs = [-any(part in name for part in AGAINST) for name in names]
    model = lightgbm.train(SETTINGS | {"seed": seed, "monotone_constraints": signs} | settings, data, rounds)
    return laid_out(model, names)

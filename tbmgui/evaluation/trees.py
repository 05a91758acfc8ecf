"""Regression trees, grown one at a time so that the work can be followed and cancelled."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from tbmgui.basics.progress import Progress, silent
from tbmgui.basics.records import Array
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.splits import checked_rows, folds
from tbmgui.evaluation.stored import ArrayModel, Scaling, Step, step

if TYPE_CHECKING:
    from sklearn.tree import DecisionTreeRegressor

# Each tree draws its own rows, so a long log is still used widely while a tree's cost is bounded.
TREE_ROWS = 5000
FOREST_TREES = 80


def grow_tree(
    x: Array, y: Array, rng: np.random.Generator, **shape: float | str
) -> DecisionTreeRegressor:
    """`x` is finite and single precision. On few rows the checks would cost more than the tree."""
    # It takes a second to load, and a study opens and predicts without it.
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(random_state=np.random.RandomState(rng.bit_generator), **shape)
    with config_context(skip_parameter_validation=True):
        return tree.fit(x, y, check_input=False)


def summed(trees: Sequence[DecisionTreeRegressor]) -> Step:
    """The nodes of trees that were grown depth first, end to end and in the smallest types."""
    nodes = [tree.tree_ for tree in trees]

    def joined(name: str) -> Array:
        return np.concatenate([getattr(each, name).ravel() for each in nodes])

    def packed(counts: Array) -> Array:
        return counts.astype(np.min_scalar_type(counts.max()))

    place = np.concatenate([np.arange(each.node_count) for each in nodes])
    inner, exact = joined("children_right") > 0, joined("threshold")
    # Rounded down, a threshold parts single-precision rows exactly as it did.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, -np.inf), threshold)
    return step(
        "trees",
        roots=np.flatnonzero(place == 0),
        feature=packed(joined("feature") * inner),
        threshold=np.where(inner, threshold, np.nan),
        jump=packed((joined("children_right") - place) * inner),
        value=np.where(inner, 0, joined("value")).astype(np.float32),
    )


def fit_forest(sample: Sample, seed: int, progress: Progress = silent) -> tuple[ArrayModel, Array]:
    """Breiman's random forest, with five rows or more in a leaf, and its out-of-fold predictions.

    Each tree draws its rows from all folds but one, so the forest is validated without growing
    it five times more.
    """
    inputs, target = Scaling.to_unit_range(sample.x, tail=0.01), Scaling.to_standard(sample.y)
    split, checked = folds(sample.stretch), checked_rows(len(sample.y))

    def grown(index: int) -> DecisionTreeRegressor:
        rng = np.random.default_rng([seed, index])
        rows = rng.choice(split[index % len(split)][0], min(len(sample.y), TREE_ROWS))
        drawn = inputs(sample.x[rows]).astype(np.float32)
        return grow_tree(drawn, target(sample.y[rows]), rng, min_samples_leaf=5)

    trees: list[DecisionTreeRegressor] = []
    # Growing releases the interpreter, but on few rows there is too little of it to share.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 1 + len(sample.y) // 500, 8))
    try:
        for tree in pool.map(grown, range(FOREST_TREES)):
            progress(len(trees) / FOREST_TREES, "")
            trees.append(tree)
    finally:
        pool.shutdown(cancel_futures=True)

    unseen = np.full(len(sample.y), np.nan)
    for index, (_fit, held) in enumerate(split):
        rows = held[np.isin(held, checked)]
        x = np.ascontiguousarray(inputs(sample.x[rows]), np.float32)
        unseen[rows] = np.mean([t.tree_.predict(x)[:, 0] for t in trees[index :: len(split)]], 0)
    last = target.restoring(np.array([1 / FOREST_TREES]))
    model = ArrayModel(steps=(inputs.step(), summed(trees), last))
    return model, unseen * target.span + target.origin

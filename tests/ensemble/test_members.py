import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.linear_model import ARDRegression, Ridge
from sklearn.preprocessing import minmax_scale
from sklearn.utils.estimator_checks import check_estimator

from tbmgui.basics.progress import silent
from tbmgui.ensemble.estimator import EnsembleRegressor
from tbmgui.ensemble.published import ELM, FN, MPMR, RVM
from tbmgui.ensemble.woods import BoostedTrees, RandomisedTrees, TrendTrees
from tbmgui.evaluation.scores import rmse
from tbmgui.evaluation.splits import folds
from tests.planted_samples import planted

SAMPLE = planted(lambda a, b: np.sin(2 * a) + b**2, rows=90)
X, Y, SCALED = SAMPLE.x, SAMPLE.y, minmax_scale(SAMPLE.x)


def kernels(sigma):
    return np.exp(-cdist(SCALED, SCALED, "sqeuclidean") / (2 * sigma**2))


def test_mpmr_is_ridge_regression_on_kernels_and_epsilon_sets_only_its_bound():
    expected = Ridge(1e-6 * len(Y), solver="svd").fit(kernels(1.1), Y).predict(kernels(1.1))
    variance = np.var((expected - Y) / np.ptp(Y))
    for epsilon in (0.003, 0.1):
        mpmr = MPMR(epsilon=epsilon).fit(X, Y)
        assert mpmr.predict(X) == pytest.approx(expected, abs=1e-6)
        assert mpmr.bound_ == pytest.approx(epsilon**2 / (epsilon**2 + variance))


def test_rvm_agrees_with_automatic_relevance_determination():
    ard = ARDRegression(lambda_1=1e-12, lambda_2=1e-12).fit(kernels(0.4), (Y - Y.mean()) / Y.std())
    expected = ard.predict(kernels(0.4)) * Y.std() + Y.mean()
    rvm = RVM().fit(X, Y)
    mean, deviation = rvm.predict(X, return_std=True)
    assert mean == pytest.approx(expected, abs=0.005)
    assert len(rvm.model_.arrays("gaussians")["centres"]) == np.count_nonzero(ard.coef_) < 45
    relevant = (kernels(0.4) - kernels(0.4).mean(axis=0))[:, ard.lambda_ < ard.threshold_lambda]
    variance = 1 / ard.alpha_ + np.sum(relevant @ ard.sigma_ * relevant, axis=1)
    assert deviation == pytest.approx(np.sqrt(variance) * Y.std(), rel=0.02)


def test_elm_is_the_pseudo_inverse_of_its_random_layer():
    elm = ELM().fit(X, Y)
    layer = elm.model_.steps[1].arrays
    hidden = np.column_stack([expit(SCALED @ layer["weights"] + layer["bias"]), np.ones(len(Y))])
    assert hidden.shape[1] == 12 + 1
    assert elm.predict(X) == pytest.approx(hidden @ np.linalg.pinv(hidden) @ Y, abs=1e-4)


def test_fn_recovers_a_sum_of_cubics_and_is_held_at_the_edge_if_guarded():
    def cubics(x):
        return 2 + x[:, 0] ** 3 - 4 * x[:, 1] ** 2 + x[:, 2]

    beyond = np.array([[9.0, 2, 2]])
    assert FN().fit(X, cubics(X)).predict(beyond) == pytest.approx(cubics(beyond))
    at_edge = cubics(np.array([[X[:, 0].max(), 2, 2]]))
    assert FN(guarded=True).fit(X, cubics(X)).predict(beyond) == pytest.approx(at_edge)


@pytest.mark.parametrize("trees", [BoostedTrees(), RandomisedTrees(leaf=2)])
def test_trees_find_a_step_in_the_ground(trees):
    sample, new = (planted(lambda a, b: 5.0 * (a > 2), rows=300, seed=seed) for seed in (0, 1))
    assert np.median(abs(trees.fit(sample.x, sample.y).predict(new.x) - new.y)) < 0.15


def test_trees_on_a_trend_follow_a_slope_that_trees_alone_make_steps_of():
    sample, new = (planted(lambda a, b: np.log(a / b), 60, noise=0, seed=seed) for seed in (0, 1))
    alone, on_trend = (
        np.median(abs(kind(guarded=True).fit(sample.x, sample.y).predict(new.x) - new.y))
        for kind in (RandomisedTrees, TrendTrees)
    )
    assert on_trend < 0.005 < 0.05 < alone


def test_logarithms_admit_zeros_negative_values_and_rows_beyond_the_range():
    x = np.column_stack([X[:, 0] - X[:, 0].min(), X[:, 1] - 2, np.zeros(len(X))])
    x = np.column_stack([x, np.full(len(X), -3.0)])
    mpmr = MPMR(guarded=True).fit(x, Y)
    assert rmse(Y, mpmr.predict(x)) < 0.15 * Y.std()
    assert mpmr.predict(np.full((1, 4), -1e9)) == mpmr.predict(x.min(axis=0)[None])


@pytest.mark.parametrize("member", [FN(), BoostedTrees(), RandomisedTrees(trees=30)])
def test_a_trial_is_what_refitting_without_the_fold_gives(member):
    split = folds(SAMPLE.stretch)
    settings, unseen = list(member.trials(X, Y, split, silent))[-1]
    fit, held = split[0]
    refitted = member.having(settings).fit(X[fit], Y[fit]).predict(X[held])
    assert rmse(refitted, unseen[held]) < 0.3 * rmse(Y[held], unseen[held])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        MPMR(),
        RVM(),
        ELM(),
        FN(),
        BoostedTrees(trees=15),
        RandomisedTrees(trees=5),
        TrendTrees(trees=5, guarded=True),
        EnsembleRegressor(),
        EnsembleRegressor(protocol="paper"),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_scikit_learns_checks(estimator):
    assert "passed" in {check["status"] for check in check_estimator(estimator)}

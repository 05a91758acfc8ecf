"""The ensemble for a study: stored models, and entrants for the comparison."""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.basics.records import Array, Notice
from tbmgui.ensemble.hensm import (
    HENSM,
    PUBLISHED,
    TITLES,
    Hensm,
    Protocol,
    fit_hensm,
    untrained_members,
)
from tbmgui.ensemble.summary import EnsembleSummary, MemberSummary
from tbmgui.evaluation.baselines import OPAQUE
from tbmgui.evaluation.sample import Entrant, Predict, Refit, Sample
from tbmgui.evaluation.splits import checked_rows
from tbmgui.evaluation.stored import ArrayModel, Fitted

# No member is easier to check than the ensemble, which is steadier, so among equals it is taken.
_COMPLEXITY = OPAQUE - 1
_SHOWN_SETTINGS = ("sigma", "epsilon", "neurons", "degree", "ridge", "trees", "leaf")


@dataclass(frozen=True)
class TrainedEnsemble:
    fitted: list[Fitted]  # the ensemble, then its members
    summary: EnsembleSummary


def train_ensemble(
    training: Sample, protocol: Protocol = "site", seed: int = 0, progress: Progress = silent
) -> TrainedEnsemble:
    start = time.perf_counter()
    hensm = fit_hensm(training.x, training.y, training.stretch, protocol, seed, progress)
    summary, model, seconds = _summary(hensm), hensm.model, time.perf_counter() - start
    refits = ensemble_refits(summary, model, protocol, seed)

    def entered(name: str, model: ArrayModel, seconds: float, unseen: Array | None) -> Fitted:
        complexity = _COMPLEXITY if name == HENSM else OPAQUE
        unseen = _spread(unseen, training)
        entrant = Entrant(
            name, TITLES[name], model.predict, refits[name], complexity, seconds, unseen
        )
        return Fitted(entrant, model)

    # The stored ensemble shares its members' arrays, so they cost a saved study nothing more.
    members = {each.name: hensm.members[each.name] for each in summary.members}
    fitted = [entered(name, m.estimator.model_, m.seconds, m.unseen) for name, m in members.items()]
    return TrainedEnsemble([entered(HENSM, model, seconds, hensm.unseen), *fitted], summary)


def ensemble_refits(
    summary: EnsembleSummary, ensemble: ArrayModel, protocol: Protocol, seed: int
) -> dict[str, Refit]:
    """For the ensemble and each member. The site protocol keeps its settings and its combiner."""
    untrained = untrained_members(protocol, seed)
    settings = {member.name: member.settings for member in summary.members}
    used = [member.name for member in summary.members if member.share != 0]

    def fitted(name: str, rows: Sample, progress: Progress) -> ArrayModel:
        with threadpool_limits(1, "blas"):
            return untrained[name].having(settings[name]).fit(rows.x, rows.y, progress).model_

    def member(name: str, rows: Sample, progress: Progress = silent) -> Predict:
        return fitted(name, rows, progress).predict

    def whole(rows: Sample, progress: Progress = silent) -> Predict:
        if protocol == "paper":
            return fit_hensm(rows.x, rows.y, rows.stretch, protocol, seed, progress).model.predict
        members = [
            fitted(name, rows, part(progress, at / len(used), (at + 1) / len(used)))
            for at, name in enumerate(used)
        ]
        return ensemble.changed(members=members).predict

    return {HENSM: whole, **{name: partial(member, name) for name in settings}}


def _summary(hensm: Hensm) -> EnsembleSummary:
    """The paper's members, and those added that earned a share."""
    members = []
    for name, share in hensm.shares.items():
        if share or name in PUBLISHED:
            settings = hensm.members[name].estimator.get_params()
            members.append(
                MemberSummary(
                    name=name,
                    settings={key: settings[key] for key in _SHOWN_SETTINGS if key in settings},
                    share=None if share and hensm.combiner.is_network else share,
                )
            )
    message = _("{model} could not be fitted, and the ensemble goes on without it: {cause}")
    notices = tuple(
        Notice(kind="member_failed", message=message.format(model=_(TITLES[name]), cause=cause))
        for name, cause in hensm.failures.items()
    )
    return EnsembleSummary(members=tuple(members), notices=notices)


def _spread(unseen: Array | None, training: Sample) -> Array | None:
    """Predictions for the checked rows, in their places among all the training rows."""
    if unseen is None:
        return None
    spread = np.full(len(training.y), np.nan)
    spread[checked_rows(len(spread))] = unseen
    return spread

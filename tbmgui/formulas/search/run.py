"""The default search, from a sample to its fronts."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, islice, zip_longest

import numpy as np
from threadpoolctl import ThreadpoolController

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.splits import CHECKED_ROWS
from tbmgui.expressions.formula import Formula
from tbmgui.formulas.constants import evaluate
from tbmgui.formulas.front import Front, SearchSettings
from tbmgui.formulas.loss import Loss
from tbmgui.formulas.search import tree
from tbmgui.formulas.search.campaign import Campaign, Offer
from tbmgui.formulas.search.choice import front_of
from tbmgui.formulas.search.finishing import Finished, Finisher
from tbmgui.formulas.search.problem import Problem
from tbmgui.formulas.search.symbolic import from_sympy

FEWEST_ROWS = 5
MOST_INPUTS = 200
# In the units of `Rows.work`, of which a present-day processor does about a million a second.
WORK = {"quick": 0.7e6, "normal": 3e6, "thorough": 25e6}
CLOSING = 0.65
# For the live front and after Stop: so much work at most, on so many rows.
HURRIED_WORK, HURRIED_ROWS = 0.18e6, 2500
# So many formulas are finished however late it is, or the pick would have nothing to go by.
ESSENTIAL = 6
_LIVE_AT = (0.03, 0.12, 0.3, 0.6)
_THREADS = ThreadpoolController()


def search_formulas(
    training: Sample,
    settings: SearchSettings,
    seed: int = 0,
    progress: Progress = silent,
    on_front: Callable[[Front], None] | None = None,
    stop: Callable[[], bool] | None = None,
    start_from: Sequence[Formula] = (),
    max_seconds: float | None = None,
) -> Front:
    """Search all rows of `training`.

    `on_front` is given the front so far, a few times. Once `stop` is true the best so far is
    returned. `start_from` are formulas to improve on; to continue a search, pass its formulas and
    another seed. `max_seconds` replaces the effort, and then a seed no longer repeats its result.
    """
    started = time.perf_counter()
    _check(training)
    stop = stop or bool
    # The matrices are small: threads would only wait for one another.
    with np.errstate(all="ignore"), _THREADS.limit(limits=1, user_api="blas"):
        search = Search(Problem(training, settings), seed, max_seconds, started)
        search.start_from(start_from, progress)
        live = list(_LIVE_AT) if on_front else []
        while (done := search.share_done()) < 1:
            progress(0.9 * done, _("Searching for formulas"))
            if stop():
                return search.hurried_front(part(progress, 0.9, 1))
            search.step(done)
            if on_front and live and done > live[0]:
                live.pop(0)
                on_front(search.hurried_front(part(progress, 0.9 * done, 0.9 * done)))
        return search.front(part(progress, 0.9, 1), stop)


def _check(training: Sample) -> None:
    if len(training.y) < FEWEST_ROWS:
        raise Refusal(
            _("A formula needs at least {limit} rows, and there are {count}.").format(
                limit=FEWEST_ROWS, count=len(training.y)
            )
        )
    if not 0 < len(training.inputs) <= MOST_INPUTS:
        raise Refusal(
            _("The search takes from 1 to {limit} inputs, and {count} are chosen.").format(
                limit=MOST_INPUTS, count=len(training.inputs)
            )
        )


class Search:
    """Shares the work between the two fronts, and keeps time to finish their formulas."""

    def __init__(self, problem: Problem, seed: int, seconds: float | None, started: float) -> None:
        self._problem, self._finisher = problem, Finisher(problem, CHECKED_ROWS)
        self._started, self._seconds = started, seconds
        self._budget = WORK[problem.settings.effort] if seconds is None else seconds * 1e6
        self._clock = time.perf_counter()
        self._campaigns = [
            Campaign(problem, space, seed, (self._budget / WORK["normal"]) ** 0.5)
            for space in problem.spaces
        ]

    def start_from(self, formulas: Sequence[Formula], progress: Progress) -> None:
        problem = self._problem
        scale = (1 / problem.typical).tolist()
        loss, rows = Loss(problem.checked.y, problem.settings.error), problem.checked
        errors = {formula: loss.squared(rows.y - evaluate(formula, rows)) for formula in formulas}
        for formula in sorted(errors, key=errors.__getitem__):
            progress(0, _("Searching for formulas"))
            with suppress(ArithmeticError, ValueError):  # beyond the search's reach
                terms = tree.tidy(from_sympy(formula.expression, rows.symbols))
                terms = tree.rescaled(terms, scale[:-1], scale[-1])
                for campaign in self._campaigns:
                    campaign.start_from(terms)

    def share_done(self) -> float:
        if all(campaign.settled for campaign in self._campaigns):
            return 1.0
        work = sum(campaign.work for campaign in self._campaigns)
        if self._seconds is None:
            return work / self._budget
        now = time.perf_counter()
        finishing = sum(
            self._finisher.work(f.size) for c in self._campaigns for f in c.archive.front()
        )
        # With room for one more step, and for formulas that fail and need a stand-in.
        needed = (1.3 * finishing + 40_000) * (now - self._clock) / work
        reserve = min(max(needed, 0.04 * self._seconds), 0.28 * self._seconds)
        return (now - self._started + reserve) / self._seconds

    def step(self, done: float) -> None:
        free = self._campaigns[-1]
        campaign = min((c for c in self._campaigns if not c.settled), key=self._spent)
        campaign.closing = done > CLOSING and self._budget > 1.5e6
        campaign.step()
        if campaign.settled and campaign.archive.finalists:
            found = campaign.archive.finalists[0]
            free.impatient = all(found.loss < 1.02 * f.loss for f in free.archive.finalists)
            for other in self._campaigns:
                if other is not campaign:
                    other.offer(found.formula)

    def _spent(self, campaign: Campaign) -> float:
        """The homogeneous search gets most of the work for as long as it keeps up."""
        free = self._campaigns[-1]
        if campaign is free or not (campaign.archive.finalists and free.archive.finalists):
            return campaign.work
        keeps_up = campaign.archive.finalists[0].loss < 1.1 * free.archive.finalists[0].loss
        return campaign.work / (3 if keeps_up else 1)

    def front(self, progress: Progress, stop: Callable[[], bool]) -> Front:
        def is_late(_place: int) -> bool:
            spent = time.perf_counter() - self._started
            return stop() or (self._seconds is not None and spent > self._seconds - 0.015)

        return self._front(self._finisher, is_late, progress)

    def hurried_front(self, progress: Progress) -> Front:
        """Limited by work and not by the clock, so that a stopped search can be repeated."""
        finisher = self._hurried_finisher
        work = list(
            accumulate(finisher.work(tree.size(offer.rivals[0])) for offer in self._offers())
        )
        return self._front(finisher, lambda place: work[place] > HURRIED_WORK, progress)

    @cached_property
    def _hurried_finisher(self) -> Finisher:
        few = len(self._problem.checked.y) <= HURRIED_ROWS
        return self._finisher if few else Finisher(self._problem, HURRIED_ROWS)

    def _front(
        self, finisher: Finisher, is_late: Callable[[int], bool], progress: Progress
    ) -> Front:
        offers = self._offers()
        finished: list[Finished] = []
        for place, (rivals, space, faithful) in enumerate(offers):
            progress(place / len(offers), _("Rounding and checking the formulas"))
            if len(finished) >= ESSENTIAL and is_late(place):
                break
            results = (finisher.finish(formula, space, faithful) for formula in rivals)
            finished += islice(filter(None, results), 1)
        if not finished:
            raise Refusal(
                _(
                    "No formula stays positive, as the settings require, because the target does "
                    "not. Turn that requirement off."
                )
            )
        return front_of(finished, finisher.sample, self._problem.settings.error)

    def _offers(self) -> list[Offer]:
        """The formulas to finish, those that matter most first, in case time runs out."""
        each = (campaign.offers() for campaign in reversed(self._campaigns))
        return [offer for offers in zip_longest(*each) for offer in offers if offer]

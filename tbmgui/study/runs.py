"""What one press of Train leaves behind."""

from datetime import datetime

import numpy as np

from tbmgui.basics.language import _
from tbmgui.basics.records import Array, Notice, Record
from tbmgui.dimensions.groups import out_of_reach
from tbmgui.ensemble.summary import EnsembleSummary
from tbmgui.evaluation.bands import PredictionBand
from tbmgui.evaluation.comparison import Comparison
from tbmgui.evaluation.other_splits import OtherSplits, Tested
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.scores import Scores, score
from tbmgui.evaluation.stored import ArrayModel
from tbmgui.expressions.formula import Formula
from tbmgui.expressions.homogeneity import is_homogeneous
from tbmgui.formulas.front import Front
from tbmgui.formulas.genetic_settings import GeneticSearch
from tbmgui.formulas.soundness import Domain, formula_notices
from tbmgui.study.history import History, Round, Typing
from tbmgui.study.recipe import Recipe

Model = Formula | ArrayModel
FORMULA, TYPED = "formula", "typed"  # the names of the searched formula and the engineer's
REPLACED = "replaced"  # the kind of notice that says that a choice could not be carried over


def predicted_by(model: Model, symbols: list[str], x: Array) -> Array:
    if isinstance(model, Formula):
        return model.evaluate(dict(zip(symbols, x.T, strict=True)))
    return model.predict(x)


class GroupScores(Record):
    """A model that was fitted in π groups, on the test rows in both spaces."""

    title: str
    in_groups: Scores
    physical: Scores


class Run(Record):
    number: int = 0
    made: datetime
    seconds: float
    versions: dict[str, str]  # of the program and the libraries that decide its results
    revision: str  # of the site
    recipe: Recipe
    rows_read: int
    comparison: Comparison
    set_aside: Sample  # test rows that a rule removed after reading the target, such as spikes
    models: dict[str, Model]  # by their names in the comparison
    adopted: str  # the model that predicts and is exported
    cautions: tuple[Notice, ...]  # about the rows and the inputs, whichever model is adopted
    history: History
    optimism: dict[str, float] = {}  # by which a model's unseen errors were enlarged
    front: Front | None = None
    in_groups: tuple[GroupScores, ...] = ()  # under the paper protocol
    genetic: GeneticSearch | None = None
    ensemble: EnsembleSummary | None = None
    other_splits: OtherSplits | None = None
    left_out: dict[str, dict[str, Tested]] = {}

    @property
    def sample(self) -> Sample:
        return self.comparison.sample

    @property
    def target(self) -> str:
        return self.sample.target.column

    @property
    def model(self) -> Model:
        return self.models[self.adopted]

    @property
    def formula(self) -> Formula | None:
        return self.model if isinstance(self.model, Formula) else None

    @property
    def rounds(self) -> int:
        """Of the search; each Continue adds one."""
        return sum(isinstance(action, Round) for action in self.history)

    @property
    def typing(self) -> Typing | None:
        """The engineer's own formula."""
        return next((done for done in reversed(self.history) if isinstance(done, Typing)), None)

    @property
    def typed(self) -> str:
        return self.typing.text if self.typing else ""

    @property
    def found_formulas(self) -> list[Formula]:
        """What the search offers: its front, or the best of each run of gplearn."""
        if self.front:
            return [each.formula for each in self.front.candidates]
        return [each.formula for each in self.genetic.runs] if self.genetic else []

    @property
    def default_formula(self) -> Formula | None:
        if self.front:
            return self.front.chosen.formula
        return self.genetic.formula if self.genetic else None

    @property
    def band(self) -> PredictionBand:
        return self.comparison.outcome(self.adopted).band

    @property
    def notices(self) -> list[Notice]:
        """All that a user of the adopted model must know, its own faults first."""
        own = self.comparison.notices(self.adopted)
        if self.formula:
            own += self._formula_notices(self.formula)
        return [*own, *self.cautions, *(self.ensemble.notices if self.ensemble else ())]

    def _formula_notices(self, formula: Formula) -> list[Notice]:
        sample, training = self.sample, self.sample.training()
        notices = Domain(training).flaws(formula, self.recipe.training.search.positive)
        found = self.front.notices if self.front else ()
        own = found if formula == self.default_formula else ()
        notices += [notice for notice in own if notice.kind == "mean"]
        if not is_homogeneous(formula, sample.target, sample.inputs):
            notices.append(self._units_notice(own))
        excluded = [notice for notice in found if notice.kind == "excluded"]
        return [*notices, *excluded, *formula_notices(formula, training)]

    def _units_notice(self, found: tuple[Notice, ...]) -> Notice:
        causes = (notice.message for notice in found if notice.kind == "units")
        cause = next(causes, None) or out_of_reach(self.sample.target, self.sample.inputs)
        sentences = (
            _("The formula holds only in the units stated."),
            cause or _("Its constants carry units."),
        )
        return Notice(kind="units", message=" ".join(sentences))

    def predict(self, x: Array) -> Array:
        """For rows of `sample.inputs`, in their units."""
        return predicted_by(self.model, self.sample.symbols, x)

    def scores_with_spikes(self) -> Scores:
        """The test scores with the set-aside rows put back, since the machine met those too."""
        test = self.comparison.predicted(self.adopted)
        return score(
            np.concatenate([test.measured, self.set_aside.y]),
            np.concatenate([test.predicted, self.predict(self.set_aside.x)]),
        )

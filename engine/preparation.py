"""From a table and a recipe to a learner's problem. Runs on the same rows share this work."""

from engine.data.features import Scaling, count_terms, learn_encoder, learn_inputs, training_columns
from engine.data.problem import Problem
from engine.data.selection import Selection
from engine.finding import Refusal, Remedy
from engine.language import N_
from engine.learners.catalog import MODELS, drops_redundant_terms, scaling_for
from engine.limits import MEMORY_BUDGET, MOST_TERMS
from engine.recipe import Recipe


class Preparation:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self._problems: dict[tuple[int, Scaling], Problem] = {}

    def problem(self, recipe: Recipe) -> Problem:
        """For a recipe that has been harmonised."""
        key = (recipe.degree, scaling_for(recipe))
        if problem := self._problems.get(key):
            _refuse_if_too_large(self.selection, recipe, len(problem.encoder.terms))
        else:
            kind = MODELS[recipe.model]
            columns = training_columns(self.selection)
            inputs = learn_inputs(self.selection, columns, recipe, kind.independent_features)
            _refuse_if_too_large(self.selection, recipe, count_terms(inputs, recipe.degree))
            # Designs are large, so only a run's own and its exact twin's are kept.
            self._problems = {
                other: each
                for other, each in list(self._problems.items())[-1:]
                if other[0] == key[0]
            }
            problem = Problem(self.selection, *learn_encoder(columns, inputs, *key), scaling=key[1])
            self._problems[key] = problem
        too_wide = (
            MODELS[recipe.model].generative and problem.design.width > problem.design.row_count
        )
        if drops_redundant_terms(recipe) and not too_wide:
            problem = problem.independent
        if not problem.encoder.terms:
            raise Refusal(
                N_(
                    "{names} never varies in the training rows, so there is nothing to learn "
                    "from. Choose other features."
                ),
                names=[column.name for column in self.selection.features],
                setting="features",
            )
        return problem

    def standardised(self, problem: Problem) -> Problem:
        """The same terms, each with mean 0 and deviation 1."""
        degree = max(len(term.factors) for term in problem.encoder.terms)
        if problem.scaling == "none" and (twin := self._problems.get((degree, "full"))):
            return twin
        columns, inputs = training_columns(self.selection), list(problem.encoder.inputs)
        return Problem(
            self.selection, *learn_encoder(columns, inputs, degree, "terms"), scaling="terms"
        )


def _refuse_if_too_large(selection: Selection, recipe: Recipe, terms: int) -> None:
    if terms > MOST_TERMS:
        raise Refusal(
            N_(
                "These features make {terms:,} terms at degree {degree}, and the limit is "
                "{most:,}. Lower the degree, or leave out some features."
            ),
            terms=terms,
            degree=recipe.degree,
            most=MOST_TERMS,
            remedy=Remedy(N_("Use degree 1"), {"degree": 1}) if recipe.degree > 1 else None,
            setting="degree" if recipe.degree > 1 else "features",
        )
    train = selection.train
    rows = (selection.table.row_count if isinstance(train, slice) else len(train)) + len(
        selection.test
    )
    needed = 8 * _numbers_needed(recipe, rows, terms + 1, len(selection.classes))
    if needed > MEMORY_BUDGET:
        raise Refusal(
            N_(
                "This model would need about {needed:,.0f} GB for {rows:,} rows, {terms:,} terms "
                "and {classes} classes, and the limit is {most:.0f} GB. Use fewer of them, or a "
                "simpler model such as naive Bayes."
            ),
            needed=needed / 2**30,
            rows=rows,
            terms=terms,
            classes=len(selection.classes),
            most=MEMORY_BUDGET / 2**30,
            setting="model",
        )


def _numbers_needed(recipe: Recipe, rows: int, width: int, classes: int) -> int:
    kind = MODELS[recipe.model]
    data = rows * (width + 2 * classes)
    if kind.generative:
        return data + (0 if kind.independent_features else 6 * classes * width**2)
    if recipe.multiclass == "softmax":
        return data + 8 * (classes * width) ** 2
    if recipe.multiclass == "ovo":
        return data + (classes - 1) * rows * (width + 4) + classes**2 * width**2
    return data + (6 + 2 * classes) * width**2

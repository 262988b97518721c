"""The model file: one JSON document that holds all that is needed to score a row."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from engine.data.encoder import Encoder
from engine.data.reading import Expected
from engine.data.terms import CategoryInput, Input, NumberInput, Term
from engine.diagnostics import findings
from engine.file_options import FileOptions
from engine.files import write_file
from engine.finding import Finding, Refusal
from engine.fit import Fit, Outcome
from engine.inference import infer
from engine.language import N_
from engine.learners.catalog import model_kind
from engine.learners.gaussian import GaussianScorer
from engine.learners.multiclass import LinearScorer
from engine.learners.naive_bayes import NaiveBayesScorer
from engine.metrics import Metrics, measure
from engine.model import Model
from engine.recipe import DEFAULTS, Recipe
from engine.stored import decode_document, encode_array, read_json

FORMAT, VERSION = "boundarylab-model", 1
_MOST_FACTORS = 30


class Training(msgspec.Struct, frozen=True, kw_only=True):
    file: str
    rows: int
    class_rows: list[int]
    iterations: int
    cost: float
    outcome: Outcome
    rate: float | UnsetType = UNSET


class Measured(msgspec.Struct, frozen=True):
    train: Metrics
    test: Metrics | UnsetType = UNSET


class ReadAs(FileOptions, frozen=True, kw_only=True, omit_defaults=True):
    """How the training file was read."""

    @staticmethod
    def of(options: FileOptions) -> "ReadAs":
        return ReadAs(**msgspec.structs.asdict(options))


class Note(msgspec.Struct, frozen=True):
    kind: str
    message: str


class ModelFile(msgspec.Struct, frozen=True, kw_only=True):
    """A classifier fitted by Boundary Lab."""

    format: Literal["boundarylab-model"]
    version: Literal[1]
    target: str
    classes: tuple[str, ...]
    terms: list[str] | UnsetType = UNSET
    theta: list[float] | UnsetType = UNSET
    standard_errors: list[float] | UnsetType = UNSET
    theta_by_score: dict[str, list[float]] | UnsetType = UNSET
    training: Training
    metrics: Measured
    findings: list[Note]
    recipe: Recipe
    read_as: ReadAs
    threshold: float
    preprocessing: Encoder
    scorer: LinearScorer | GaussianScorer | NaiveBayesScorer

    @property
    def model(self) -> Model:
        return Model(self.target, self.classes, self.preprocessing, self.scorer, self.threshold)

    @property
    def majority(self) -> int:
        return int(np.argmax(self.training.class_rows))

    @property
    def expected(self) -> Expected:
        """What the reader should look for in a table that this model is to score."""
        inputs = self.preprocessing.inputs
        levels = {
            each.column: (*each.levels, *each.merged)
            for each in inputs
            if isinstance(each, CategoryInput)
        }
        kinds = {each.column: each.kind for each in inputs}
        return Expected(
            kinds | {self.target: "text"}, levels | {self.target: self.classes}, self.read_as
        )

    def reading(self, asked: Recipe) -> Recipe:
        """What cells mean carries over from the training file. Its layout does not."""
        kept = ("missing_marks", "not_missing", "exact_labels")
        return asked.changed(
            **{name: getattr(asked, name) or getattr(self.recipe, name) for name in kept}
        )

    def relevant(self, found: Iterable[Finding]) -> list[Finding]:
        used = {None, self.target, *self.preprocessing.input_places}
        return [finding for finding in found if finding.column in used]


def describe(fit: Fit) -> ModelFile:
    run, model = fit.run, fit.model
    sizes = run.problem.class_sizes
    majority = int(sizes.argmax())
    assert isinstance(model.scorer, LinearScorer | GaussianScorer | NaiveBayesScorer)
    return ModelFile(
        format="boundarylab-model",
        version=1,
        target=model.target,
        classes=model.classes,
        **_readable_parameters(fit),
        training=Training(
            file=run.table.name,
            rows=int(sizes.sum()),
            class_rows=sizes.tolist(),
            iterations=fit.state.iteration,
            cost=float(fit.state.cost),
            outcome=fit.outcome,
            rate=run.rate_at(max(fit.state.iteration - 1, 0)) if run.takes_rate else UNSET,
        ),
        metrics=Measured(
            measure(fit.train, majority), measure(fit.test, majority) if fit.test else UNSET
        ),
        findings=[Note(finding.kind, finding.message) for finding in findings(fit)],
        recipe=_with_guesses(fit),
        read_as=ReadAs.of(run.table.read_as),
        threshold=model.threshold,
        preprocessing=model.encoder,
        scorer=model.scorer,
    )


def _readable_parameters(fit: Fit) -> dict[str, Any]:
    """The keys that are there for people. Scoring needs none of them."""
    model = fit.model
    with np.errstate(all="ignore"):
        parameters = model.theta()
        if not parameters or not np.isfinite(parameters[1]).all():
            return {}
        terms, theta = parameters[0], parameters[1].tolist()
        if len(model.classes) > 2:
            by_score = dict(zip(model.line_names(), theta, strict=True))
            return {"terms": terms, "theta_by_score": by_score}
        readable = {"terms": terms, "theta": theta[0]}
        if fit.outcome == "converged" and not fit.run.recipe.firth and (inference := infer(fit)):
            readable["standard_errors"] = [estimate.error for estimate in inference.estimates]
        return readable


def _with_guesses(fit: Fit) -> Recipe:
    """The guesses are written out, so that the recipe means the same on another table."""
    model, selection = fit.model, fit.run.selection
    recipe = fit.recipe.changed(
        target=model.target,
        features=[column.name for column in selection.features],
        positive=model.classes[1] if len(model.classes) == 2 else None,
    )
    if len(selection.incomplete):
        return recipe.changed(missing="fill" if selection.fills else "drop")
    return recipe


def as_json(document: object) -> bytes:
    compact = msgspec.json.encode(document, enc_hook=encode_array)
    return msgspec.json.format(compact, indent=2) + b"\n"


def save_model(document: ModelFile, path: Path) -> None:
    write_file(path, as_json(document))


def checked_recipe(stored: Recipe) -> Recipe:
    """Decoding checks a setting's type, but not its bounds."""
    recipe = DEFAULTS.changed(**stored.differences(DEFAULTS))
    model_kind(recipe)
    return recipe


def load_model(path: Path) -> ModelFile:
    document = decode_document(read_json(path), path.name, FORMAT, VERSION, ModelFile)
    checked_recipe(document.recipe)
    if fault := _fault(document):
        raise Refusal(
            N_(
                "{file} is damaged: {key} does not agree with the rest of it. Export the model "
                "again."
            ),
            file=[path.name],
            key=[fault],
        )
    return document


def _fault(document: ModelFile) -> str | None:
    """The key that makes no sense, if one does not."""
    classes, encoder = document.classes, document.preprocessing
    if not 2 <= len(set(classes)) == len(classes) == len(document.training.class_rows):
        return "classes"
    if not 0 <= document.threshold <= 1:
        return "threshold"
    if not _is_sound(encoder):
        return "preprocessing"
    return None if document.scorer.fits(len(encoder.terms) + 1, len(classes)) else "scorer"


def _is_sound(encoder: Encoder) -> bool:
    inputs = {each.column: each for each in encoder.inputs}
    return (
        len(inputs) == len(encoder.inputs) > 0 < len(encoder.terms)
        and all(map(_is_sound_input, encoder.inputs))
        and all(_is_sound_term(term, inputs) for term in encoder.terms)
    )


def _is_sound_input(source: Input) -> bool:
    if isinstance(source, CategoryInput):
        return {source.reference, *source.merged.values()} <= set(source.levels)
    return source.kind != "text" and _can_divide_by(source.deviation)


def _is_sound_term(term: Term, inputs: dict[str, Input]) -> bool:
    sources = [inputs.get(name) for name in term.factors]
    if not sources or not _can_divide_by(term.deviation):
        return False
    if term.level is None:
        are_numbers = all(isinstance(source, NumberInput) for source in sources)
        return are_numbers and len(sources) <= _MOST_FACTORS
    source, *others = sources
    return not others and isinstance(source, CategoryInput) and term.level in source.levels


def _can_divide_by(deviation: float) -> bool:
    return deviation > 0 and math.isfinite(1 / deviation)


def schema() -> dict[str, Any]:
    numbers = {"type": "array", "items": {"type": ["number", "array"]}}
    generated = msgspec.json.schema(ModelFile, schema_hook=lambda _type: numbers)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **generated}

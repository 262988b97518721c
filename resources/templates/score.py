"""Scores rows with a model fitted by Boundary Lab. It needs only Python.

predict(row) takes a dict of column values, and returns a dict with the prediction, a figure for
each class, and a note. Give numbers as numbers or plain text, and dates like 2024-12-31.
"""

import datetime
import itertools
import math
import re
from typing import Any

MODEL: dict[str, Any] = {}

_EMPTY = {"", "?", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "nat"}


def predict(row: dict[str, Any]) -> dict[str, Any]:
    try:
        scores = _scores(_terms(row))
        if not all(map(math.isfinite, scores)):
            raise ValueError("its numbers are too large to score")
    except ValueError as reason:
        return {"prediction": None, **dict.fromkeys(MODEL["figures"]), "note": str(reason)}
    if len(scores) == 1:
        winner = int(scores[0] >= float(MODEL["cut"]))
        scores = [0.0, scores[0]] if MODEL["probabilistic"] else [-scores[0], scores[0]]
    else:
        winner = scores.index(max(scores))
    if MODEL["probabilistic"]:
        if MODEL["scheme"] == "ovr":
            scores = [min(score, 0) - math.log1p(math.exp(-abs(score))) for score in scores]
        odds = [math.exp(score - max(scores)) for score in scores]
        scores = [each / math.fsum(odds) for each in odds]
    figures = dict(zip(MODEL["figures"], scores, strict=True))
    return {"prediction": MODEL["classes"][winner], **figures, "note": ""}


def _terms(row: dict[str, Any]) -> list[float]:
    """The row as the model sees it: a 1 for the intercept, then each standardised term."""
    cells = {_key(name): value for name, value in row.items()}
    inputs = {}
    for source in MODEL["inputs"]:
        name = source["column"]
        value = row[name] if name in row else cells[_key(name)]
        if _key(value) in map(_key, MODEL["missing_marks"]):
            value = None
        inputs[name] = _level(source, value) if "levels" in source else _number(source, value)
    terms = [1.0]
    for term in MODEL["terms"]:
        factors = [inputs[name] for name in term["factors"]]
        value = factors[0] == term["level"] if "level" in term else math.prod(factors)
        terms.append((value - term["mean"]) * (1 / term["deviation"]))
    return terms


def _number(source: dict[str, Any], value: Any) -> Any:
    text = str(value).strip()
    try:
        if source["kind"] == "date":
            moment = datetime.datetime.fromisoformat(text).replace(tzinfo=None)
            number = (moment - datetime.datetime(1970, 1, 1)) / datetime.timedelta(days=1)
        else:
            number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        # Digits that cannot be read, as in 1,5 or $3, are no empty cell to fill.
        if source["fill"] == "none" or any(map(str.isdigit, text)):
            fault = (
                "empty" if text.lower() in _EMPTY else f"“{text}”, which is not a {source['kind']}"
            )
            raise ValueError(f"“{source['column']}” is {fault}")
        number = source["fill"]
    return (number - source["mean"]) * (1 / source["deviation"])


def _level(source: dict[str, Any], value: Any) -> Any:
    text = "" if value is None or value != value else str(value).strip()
    known = {level: level for level in source["levels"]} | source["merged"]
    alike = [level for spelling, level in known.items() if _key(spelling) == _key(text)]
    if text in known or len(alike) == 1:
        return known.get(text, alike[0])
    if text.lower() not in _EMPTY:
        raise ValueError(f"“{source['column']}” is “{text}”, which the model has never seen")
    if "(missing)" not in known:
        raise ValueError(f"“{source['column']}” is empty")
    return known["(missing)"]


def _key(label: Any) -> Any:
    """Equal for labels that differ only in case, spaces or a final full stop, and for 1 and 1.0."""
    key = " ".join(str(label).casefold().split()).removesuffix(".").removesuffix("。").rstrip()
    return float(key) if re.fullmatch(r"(?!0\d)[+-]?\d{1,15}(\.\d*)?", key) else key


def _dot(weights: list[float], values: list[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def _scores(terms: list[float]) -> list[float]:
    """The positive class's lead where there are two classes, and else each class's score."""
    scores = [_dot(line, terms) for line in MODEL["lines"]]
    for place, bell in enumerate(MODEL["bells"]):
        offsets = [
            terms[term] - mean for term, mean in zip(bell["terms"], bell["mean"], strict=True)
        ]
        if "whitening" in bell:
            white = [_dot(line, offsets) for line in bell["whitening"]]
        else:
            white = [
                offset / spread for offset, spread in zip(offsets, bell["deviation"], strict=True)
            ]
        scores[place] -= _dot(white, white) / 2
    count = len(MODEL["classes"])
    if MODEL["scheme"] == "codes":
        return [-abs(scores[0] - code) for code in MODEL["codes"]]
    if MODEL["scheme"] == "ovo":
        votes, leads = [0] * count, [0.0] * count
        for (first, second), score in zip(
            itertools.combinations(range(count), 2), scores, strict=True
        ):
            votes[second if score >= 0 else first] += 1
            leads[first] -= score
            leads[second] += score
        return [
            vote + lead / (3 * (abs(lead) + 1)) for vote, lead in zip(votes, leads, strict=True)
        ]
    return [scores[1] - scores[0]] if len(scores) == 2 else scores

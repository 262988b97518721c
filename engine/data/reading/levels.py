"""A column of texts as categories, with each label spelled one way."""

import unicodedata
from collections.abc import Collection, Sequence

import numpy as np

from engine.data.labels import label_key
from engine.data.reading.cells import Cells
from engine.data.table import Column
from engine.finding import Finding, Remedy
from engine.language import N_, Nn_

_MOST_MERGED = 20_000
"""With more distinct texts, they are IDs or prose, where case may be all that tells two apart."""


def text_column(
    name: str, cells: Cells, marks: Collection[str], known: Sequence[str], exact: bool
) -> tuple[Column, list[Finding]]:
    """`known` are a model's levels: they are never missing, and lend their spelling."""
    gone = set(marks).difference(known)
    present = [at for at, text in enumerate(cells.texts) if text not in gone]
    spellings = {} if exact or len(present) > _MOST_MERGED else _respelled(cells, present, known)
    places: dict[str, int] = {}
    moved = np.full(len(cells.texts), -1, np.int32)
    texts = (cells.texts[at] for at in present)
    moved[present] = [places.setdefault(spellings.get(t, t), len(places)) for t in texts]
    column = Column(name, "text", moved[cells.codes], tuple(places))
    if len(places) == len(present):
        return column, []
    merged = [at for at in present if cells.texts[at] in spellings]
    finding = Finding(
        "merged-labels",
        Nn_(
            "In {name}, {count:,} cell spelled {others} was read as {levels}.",
            "In {name}, {count:,} cells spelled {others} were read as {levels}.",
        ),
        {
            "name": [name],
            "count": int(cells.counts[merged].sum()),
            "others": list(spellings),
            "levels": list(dict.fromkeys(spellings.values())),
        },
        Remedy(N_("Keep the spellings apart"), {"exact_labels": True}),
        column=name,
    )
    return column, [finding]


def _respelled(cells: Cells, present: list[int], known: Sequence[str]) -> dict[str, str]:
    """For each text that has a better spelling, the known or else the commonest one."""
    counts = cells.counts.tolist()
    commonest = sorted(present, key=lambda at: (-counts[at], cells.texts[at]))
    best: dict[str, str] = {}
    for level in known:
        best.setdefault(_key(level), level)
    chosen = {
        cells.texts[at]: best.setdefault(_key(cells.texts[at]), cells.texts[at]) for at in commonest
    }
    kept = set(known)
    return {text: level for text, level in chosen.items() if text != level and text not in kept}


def _key(text: str) -> str:
    return label_key(unicodedata.normalize("NFKC", text))

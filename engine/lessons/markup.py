"""A lesson's text: paragraphs of words, **bold** words, $formulas$ and {numbers}."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

_MARKS = re.compile(
    r"\\(?P<words>[${*])"
    r"|\$\$(?P<display>[^$]+)\$\$"
    r"|\$(?P<formula>[^$]+)\$"
    r"|\*\*(?P<bold>.+?)\*\*"
    r"|\{(?P<number>[\w.]+)\}"
)


class Span(NamedTuple):
    kind: Literal["words", "bold", "formula", "display", "number"]
    text: str


Paragraphs = list[list[Span]]


def paragraphs(text: str) -> Paragraphs:
    return [_spans(" ".join(part.split())) for part in re.split(r"\n\s*\n", text) if part.strip()]


def _spans(paragraph: str) -> list[Span]:
    spans, end = [], 0
    for mark in _MARKS.finditer(paragraph):
        [marked] = [pair for pair in mark.groupdict().items() if pair[1]]
        spans += [Span("words", paragraph[end : mark.start()]), Span._make(marked)]
        end = mark.end()
    return [span for span in (*spans, Span("words", paragraph[end:])) if span.text]


def marked(text: str, *kinds: str) -> list[str]:
    return [span.text for spans in paragraphs(text) for span in spans if span.kind in kinds]


def filled(text: str, worded: Callable[[str], str]) -> Paragraphs:
    """Numbers go in after the marks are read, so that a table's label cannot be taken for one."""
    return [
        [Span("words", worded(span.text)) if span.kind == "number" else span for span in spans]
        for spans in paragraphs(text)
    ]

"""A column's cells before they have a type: its distinct texts, and which one each row holds."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Integers
from engine.progress import checkpoint

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u200e\u200f\u2060\ufeff\xad]")
_OTHER_SPACES = re.compile(r"[^\S \n\t]")
_GUARDED = re.compile(r'="([^"]*)"')
"""How exports keep Excel from dropping the zeros of 007."""


def tidy(text: str) -> str:
    """Without padding, and without differences that nobody can see."""
    if not text.isascii() or "\x1b" in text:
        text = unicodedata.normalize("NFC", _OTHER_SPACES.sub(" ", _INVISIBLE.sub("", text)))
    text = text.strip()
    guarded = _GUARDED.fullmatch(text)
    return guarded[1] if guarded else text


def tidy_all(texts: Sequence[str]) -> list[str]:
    whole = "".join(texts)
    only_padded = whole.isascii() and "\x1b" not in whole and '="' not in whole
    return list(map(str.strip if only_padded else tidy, texts))


@dataclass(frozen=True, eq=False)
class Cells:
    texts: list[str]
    codes: NDArray[np.int32]

    @staticmethod
    def of(texts: Sequence[str]) -> "Cells":
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        return Cells(
            list(places), np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))
        )

    @staticmethod
    def joined(pieces: Iterable["Cells"]) -> "Cells":
        """One after the other, with their texts tidied."""
        places: dict[str, int] = {}
        codes = []
        for piece in pieces:
            checkpoint()
            moved = [places.setdefault(text, len(places)) for text in tidy_all(piece.texts)]
            codes.append(np.array(moved, np.int32)[piece.codes])
        return Cells(list(places), np.concatenate(codes))

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.texts))

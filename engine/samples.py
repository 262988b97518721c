"""The tables that come with the application."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from resources import FOLDER


class Sample(msgspec.Struct, frozen=True):
    file: str
    title: str
    about: str
    credit: str
    settings: dict[str, Any] = {}

    @property
    def path(self) -> Path:
        return FOLDER / "samples" / self.file


@cache
def samples() -> list[Sample]:
    listing = tomllib.loads((FOLDER / "samples" / "samples.toml").read_text(encoding="utf-8"))
    return msgspec.convert(listing["sample"], list[Sample])

"""Settings as command-line options."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any

from engine.data.labels import is_number, number_label
from engine.recipe import DEFAULTS, SETTINGS, Recipe

WITHOUT_AN_OPTION = frozenset({"rate_changes"})


def options_for(changes: Mapping[str, Any]) -> list[str]:
    """The words that move these settings off their defaults."""
    words = []
    for name, value in changes.items():
        setting = SETTINGS[name]
        if value != setting.default and name not in WITHOUT_AN_OPTION:
            words += [setting.option, *_values(value)]
    return words


def _values(value: Any) -> list[str]:
    if isinstance(value, bool):
        return []
    if isinstance(value, dict):
        return [f"{key}={item}" for key, item in value.items()]
    items = value if isinstance(value, tuple | list) else [value]
    return [number_label(item) if isinstance(item, float) else str(item) for item in items]


def options_can_say(recipe: Recipe) -> bool:
    changes = recipe.differences(DEFAULTS)
    values = [word for value in changes.values() for word in _values(value)]
    mistakable = any(
        not word.isprintable() or (word.startswith("-") and not is_number(word)) for word in values
    )
    return not mistakable and not changes.keys() & WITHOUT_AN_OPTION


def shell_line(words: Sequence[str]) -> str:
    if os.name != "nt":
        return shlex.join(words)
    # The Windows shell reads <, >, & and the like as its own unless they are in double quotes.
    quoted = (subprocess.list2cmdline([word]) for word in words)
    return " ".join(
        f'"{word}"' if word[0] != '"' and set(word) & set("<>|&^(),;%#") else word
        for word in quoted
    )

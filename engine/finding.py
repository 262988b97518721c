"""What a user should know, as plain data. It is put into words only when shown."""

from collections.abc import Sequence
from typing import Any

import msgspec

from engine.language import _, ngettext

MOST_NAMES_LISTED, NAMES_OF_TOO_MANY = 40, 10
LONGEST_NAME = 60


class Phrase(str):
    """An argument that is itself a text to translate."""

    def __format__(self, spec: str) -> str:
        return _(str(self))


class Remedy(msgspec.Struct, frozen=True):
    """A change of settings that answers a finding. Its label is worded like the finding."""

    label: str
    changes: dict[str, Any]


class Finding(msgspec.Struct, frozen=True):
    """A template from `N_` or `Nn_` with its arguments; `count` chooses the plural.

    A list or tuple argument is worded as a list: of quoted names, or of plain numbers.
    """

    kind: str
    template: str | tuple[str, str]
    arguments: dict[str, Any] = {}
    remedy: Remedy | None = None
    setting: str | None = None
    """The setting to look at, where no single remedy can be offered."""
    column: str | None = None
    """Set where the finding matters only if this column is used."""
    serious: bool = False
    """Whether the answer on show should not be trusted as it stands."""
    other_remedies: tuple[Remedy, ...] = ()

    @property
    def message(self) -> str:
        if isinstance(self.template, str):
            return self._worded(_(self.template))
        return self._worded(ngettext(*self.template, self.arguments["count"]))

    @property
    def remedies(self) -> list[tuple[str, dict[str, Any]]]:
        """Each remedy's label and changes."""
        offered = (self.remedy, *self.other_remedies)
        return [(self._worded(_(remedy.label)), remedy.changes) for remedy in offered if remedy]

    def _worded(self, template: str) -> str:
        return template.format_map(
            {
                name: listed(value) if isinstance(value, list | tuple) else value
                for name, value in self.arguments.items()
            }
        )


class Refusal(Exception):
    """The input cannot be used. The message names the cause and the way out."""

    def __init__(
        self,
        template: str | tuple[str, str],
        /,
        *,
        remedy: Remedy | None = None,
        setting: str | None = None,
        **arguments: Any,
    ) -> None:
        self.finding = Finding("refusal", template, arguments, remedy, setting, serious=True)

    def __str__(self) -> str:
        return self.finding.message


def listed(items: Sequence[Any]) -> str:
    """Quote names, and join them as a sentence would."""
    named = items[:NAMES_OF_TOO_MANY] if len(items) > MOST_NAMES_LISTED else items
    words = [_quoted(item) if isinstance(item, str) else str(item) for item in named]
    if len(named) < len(items):
        words.append(_("{count:,} more").format(count=len(items) - len(named)))
    if len(words) < 2:
        return "".join(words)
    return _("{several} and {last}").format(several=_(", ").join(words[:-1]), last=words[-1])


def _quoted(name: str) -> str:
    return f"“{name}”" if len(name) <= LONGEST_NAME else f"“{name[:LONGEST_NAME]}…”"

"""What a fitted model knows about the tables it will be asked to score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from engine.data.labels import label_key
from engine.file_options import ColumnKind, FileOptions

Known = TypeVar("Known")


@dataclass(frozen=True)
class Expected:
    kinds: Mapping[str, ColumnKind] = field(default_factory=dict)
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    read_as: FileOptions = field(default_factory=FileOptions)

    def count_known(self, cells: Iterable[str]) -> int:
        """How many of the expected column names are among these cells."""
        if not self.kinds:
            return 0
        return len(set(map(label_key, self.kinds)).intersection(map(label_key, cells)))

    def is_header(self, cells: Iterable[str]) -> bool:
        """Half the names are enough, since a table to score may lack the target."""
        return 2 * self.count_known(cells) >= len(self.kinds) > 0


def by_column(names: Sequence[str], known: Mapping[str, Known]) -> dict[str, Known]:
    """Key each entry by the column of its name, else by one that is only spelled differently."""
    present = set(names)
    alike = {label_key(name): value for name, value in known.items() if name not in present}
    return {
        name: known[name] if name in known else alike[label_key(name)]
        for name in names
        if name in known or (alike and label_key(name) in alike)
    }

"""Brings the Chinese catalogue up to date with the source, compiles it, and lists what it lacks."""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

sys.path.insert(0, str(Path(__file__).parents[1]))

from engine.lessons.lesson import translatable_texts
from engine.samples import samples

ROOT = Path(__file__).parents[1]
PO = ROOT / "resources" / "translations" / "zh" / "LC_MESSAGES" / "boundarylab.po"
MO = PO.with_suffix(".mo")
KEYWORDS = {**DEFAULT_KEYWORDS, "Nn_": (1, 2)}
ARGPARSE_TEXTS = (
    "usage: ",
    "positional arguments",
    "options",
    "show this help message and exit",
    "argument %(argument_name)s: %(message)s",
    "unrecognized arguments: %s",
    "not allowed with argument %s",
    "ignored explicit argument %r",
    "the following arguments are required: %s",
    "expected one argument",
    "expected at least one argument",
    "ambiguous option: %(option)s could match %(matches)s",
    "invalid %(type)s value: %(value)r",
    "invalid choice: %(value)r (choose from %(choices)s)",
    "%(prog)s: error: %(message)s\n",
)


def source_texts() -> Iterator[tuple[Path, str | tuple[str, ...], str | None]]:
    """Each text with its file, and with its context if it has two meanings."""
    for pattern in ("main.py", "engine/**/*.py", "gui/**/*.py"):
        for path in sorted(ROOT.glob(pattern)):
            for _line, text, _comments, context in extract_from_file("python", path, KEYWORDS):
                yield path, text, context
    for text in ARGPARSE_TEXTS:
        yield ROOT / "main.py", text, None
    for sample in samples():
        for text in (sample.title, sample.about, sample.credit):
            yield sample.path.with_name("samples.toml"), text, None
    for path, text in translatable_texts():
        yield path, text, None


def stored() -> Catalog:
    return read_po(BytesIO(PO.read_bytes()))


def updated() -> Catalog:
    catalog = stored()
    template = Catalog(creation_date=catalog.creation_date)
    for path, text, context in source_texts():
        template.add(text, locations=[(path.relative_to(ROOT).as_posix(), 0)], context=context)
    catalog.update(template, no_fuzzy_matching=True)
    for message in catalog:
        # Babel takes "50% is" and LaTeX for placeholders. The tests check the real ones.
        message.flags -= {"python-format", "python-brace-format"}
    return catalog


def untranslated(catalog: Catalog) -> list[Message]:
    return [
        message
        for message in catalog
        if message.id and (message.fuzzy or not any(message.string or ""))
    ]


def compiled(catalog: Catalog) -> bytes:
    write_mo(file := BytesIO(), catalog)
    return file.getvalue()


def main() -> int:
    catalog = updated()
    with PO.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    MO.write_bytes(compiled(stored()))
    for message in (missing := untranslated(catalog)):
        print(f"{message.locations[0][0]}: {message.id!r}")
    print(f"{len(missing)} of {len(catalog)} texts are untranslated.")
    return bool(missing)


if __name__ == "__main__":
    sys.exit(main())

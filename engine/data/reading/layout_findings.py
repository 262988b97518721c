"""Tells the user what was skipped or assumed in finding the table."""

from engine.data.reading.dialect import Record
from engine.finding import Finding, Remedy
from engine.language import N_, Nn_


def skipped_rows(above: list[Record], units: list[Record], footer: list[Record]) -> list[Finding]:
    parts = {
        "skip_lines": (
            above,
            Nn_(
                "Skipped {count:,} line above the table, as a title or comment: {text}.",
                "Skipped {count:,} lines above the table, as titles or comments, from {text} on.",
            ),
        ),
        "skip_units": (
            units,
            Nn_(
                "Skipped {count:,} row under the header, as units or notes: {text}.",
                "Skipped {count:,} rows under the header, as units or notes, from {text} on.",
            ),
        ),
        "skip_footer": (
            footer,
            Nn_(
                "Skipped {count:,} row below the table, as a total or note: {text}.",
                "Skipped {count:,} rows below the table, as totals or notes, from {text} on.",
            ),
        ),
    }
    return [
        Finding(
            setting.replace("_", "-"),
            template,
            {"count": len(records), "text": [_shown(records[0].cells)]},
            Remedy(N_("Read as part of the table"), {setting: 0}),
        )
        for setting, (records, template) in parts.items()
        if records
    ]


def doubtful_header(row: list[str], has_header: bool) -> Finding:
    if has_header:
        template = N_("The first row, {text}, was taken for column names, but it could be data.")
        remedy = Remedy(N_("Read it as data"), {"header": "no"})
    else:
        template = N_("The first row, {text}, was taken for data, but it could be column names.")
        remedy = Remedy(N_("Read it as names"), {"header": "yes"})
    return Finding("header", template, {"text": [_shown(row)]}, remedy)


def short_header(names: int, cells: int) -> Finding:
    template = N_(
        "The rows have {cells} cells but the header only {names}, so the names may stand over the "
        "wrong columns. Check for a missing name, or decimal commas that lack quotes."
    )
    return Finding("short-header", template, {"names": names, "cells": cells}, serious=True)


def _shown(cells: list[str]) -> str:
    return ", ".join(filter(None, cells))[:100]

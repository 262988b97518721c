"""The decimal mark and date order: a column's own cells decide, else the rest of the file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from engine.data.reading.columns import Draft
from engine.data.reading.dates import days
from engine.data.reading.numbers import number
from engine.data.table import Column, date_label
from engine.file_options import DateOrder, DecimalMark, FileOptions
from engine.finding import Finding, Remedy
from engine.language import N_, Nn_


@dataclass(frozen=True)
class Decimals:
    mark: DecimalMark
    doubted: str = ""
    """The signs that a reasonable person might read the other way in this file."""

    @staticmethod
    def of(drafts: Iterable[Draft], read_as: FileOptions, trained: FileOptions) -> "Decimals":
        if read_as.decimal:
            return Decimals(read_as.decimal)
        readings = [draft.numbers for draft in drafts if draft.kind == "number"]
        shown = Counter(each.shown for each in readings if each.shown)
        if read_as.sheet is not None:  # A sheet's true numbers always come with a point.
            return Decimals("point", ",." if shown["comma"] else ",")
        if shown:
            return Decimals(shown.most_common()[0][0], ",." if len(shown) > 1 else "")
        # A German training file says nothing about an American one, nor the reverse.
        telltale = "comma" if trained.decimal == "comma" else "semicolon"
        if trained.decimal and not read_as.separator == telltale != trained.separator:
            return Decimals(trained.decimal)
        if read_as.separator != "semicolon":
            return Decimals("point", ",")
        commas = any("," in (each.doubtful or "") for each in readings)
        return Decimals("comma" if commas else "point", ",.")

    def in_doubt(self, draft: Draft) -> str | None:
        """A cell such as 1,234, if nothing settles it."""
        text = draft.numbers.doubtful
        return text if text and any(sign in text for sign in self.doubted) else None

    def read(self, draft: Draft) -> tuple[Column, list[Finding]]:
        column = draft.read(draft.numbers.values(draft.numbers.shown or self.mark))
        findings = []
        if text := self.in_doubt(draft):
            other: DecimalMark = "comma" if self.mark == "point" else "point"
            values = {"value": f"{number(text, self.mark):g}", "other": f"{number(text, other):g}"}
            findings.append(_two_ways(draft, text, values, {"decimal": other}))
        if draft.unit:
            template = N_("The numbers in {name} were read without their unit, {unit}.")
            named = {"name": [draft.name], "unit": [draft.unit]}
            findings.append(Finding("units", template, named, column=draft.name))
        texts = draft.cells.texts
        if shares := [at for at, text in enumerate(texts) if text.endswith(("%", "％"))]:
            forms = Nn_(
                "{count:,} percentage in {name} was read as a fraction, so that 50% is 0.5.",
                "{count:,} percentages in {name} were read as fractions, so that 50% is 0.5.",
            )
            arguments = {"name": [draft.name], "count": int(draft.cells.counts[shares].sum())}
            findings.append(Finding("percentages", forms, arguments, column=draft.name))
        return column, findings


@dataclass(frozen=True)
class Dates:
    order: DateOrder | None
    """None where nothing settles it."""
    usual: DateOrder

    @staticmethod
    def of(drafts: Iterable[Draft], read_as: FileOptions, trained: FileOptions) -> "Dates":
        fitting = (draft.dates.fitting for draft in drafts if draft.kind == "date")
        shown = {orders[0] for orders in fitting if orders[:2] != ["month-first", "day-first"]}
        order = read_as.date_order or (shown.pop() if len(shown) == 1 else trained.date_order)
        european = read_as.decimal == "comma" or read_as.separator == "semicolon"
        return Dates(order, "day-first" if european else "month-first")

    def read(self, draft: Draft) -> tuple[Column, list[Finding], DateOrder | None]:
        """Also gives the order, if it had to be assumed."""
        readings, text = draft.dates, draft.dates.doubtful()
        dotted = bool(text and text[:3].count("."))  # Nobody writes month.day.year.
        liked = (self.order, "day-first" if dotted else self.usual, *readings.fitting)
        order = next(each for each in liked if each and each in readings.fitting)
        column = draft.read(readings.values[order])
        if not text or order == self.order or dotted:
            return column, [], None
        other: DateOrder = "day-first" if order == "month-first" else "month-first"
        values = {"value": date_label(days(text, order)), "other": date_label(days(text, other))}
        return column, [_two_ways(draft, text, values, {"date_order": other})], order


def _two_ways(draft: Draft, text: str, values: dict[str, str], change: dict[str, str]) -> Finding:
    return Finding(
        "two-readings",
        N_("{text} in {name} was read as {value}, and the others alike, but it could be {other}."),
        {"text": [text], "name": [draft.name], **values},
        Remedy(N_("Read it as {other}"), change),
        column=draft.name,
    )

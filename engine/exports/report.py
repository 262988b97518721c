"""One self-contained HTML page about a fit."""

import base64
from collections.abc import Iterator, Mapping
from html import escape

from engine import __version__, wording
from engine.data.reading import reading_line
from engine.data.table import date_label
from engine.data.terms import CategoryInput
from engine.diagnostics import findings
from engine.exports.command_line import options_for
from engine.fit import Fit
from engine.language import _, current_language
from engine.recipe import DEFAULTS, SETTINGS
from engine.views.results import parameter_page, summary_page
from engine.wording import Grid, number

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2533 }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2rem; border-bottom: 1px solid #dde1e7 }
.lead, footer, th { color: #5a6575 }
.row { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: start }
.row > div { max-width: 100%; overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding: .3rem 0; white-space: nowrap }
th { font-weight: 400; border-bottom: 1px solid #dde1e7 }
th, td { padding: .15rem .7rem; text-align: right }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
tr:nth-child(odd) td { background: #f5f6f8 }
img { width: 29rem; max-width: 100% }
.serious { color: #9a3b00 }
footer { margin-top: 3rem; font-size: 85% }
"""


def report(fit: Fit, figures: Mapping[str, bytes]) -> str:
    """The figures are PNG images, by title."""
    title = escape(
        _("{file}: {model}").format(file=fit.run.table.name, model=_(fit.run.kind.label))
    )
    return "\n".join(
        [
            f'<!doctype html><html lang="{current_language()}"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
            *_sections(fit, figures),
            f"<footer>Boundary Lab {__version__}</footer></html>\n",
        ]
    )


def _sections(fit: Fit, figures: Mapping[str, bytes]) -> Iterator[str]:
    for line in (wording.headline(fit), wording.progress(fit), wording.formula(fit.model)):
        yield f'<p class="lead">{escape(line)}</p>'
    yield _heading(_("Findings"))
    found = [
        f'<li class="{"serious" * each.serious}">{escape(each.message)}</li>'
        for each in findings(fit)
    ]
    yield (
        f"<ul>{''.join(found)}</ul>"
        if found
        else f"<p>{escape(_('Nothing to report about this fit.'))}</p>"
    )
    yield _heading(_("Results"))
    yield _row(summary_page(fit).grids)
    yield _heading(_("Parameters"))
    page = parameter_page(fit)
    yield f"<p>{escape(page.remark)}</p>{_row(page.grids)}"
    yield _heading(_("Plots"))
    images = (
        f'<img alt="{escape(name)}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        for name, png in figures.items()
    )
    yield f'<div class="row">{"".join(images)}</div>'
    yield _heading(_("Data and settings"))
    yield f"<p>{escape(fit.run.table.name)}: {escape(reading_line(fit.run.table))}</p>"
    yield _row([_classes(fit), _features(fit), _settings(fit)])


def _heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def _row(grids: list[Grid]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    tables = (
        f"<div><table><caption>{escape(grid.title)}</caption>{line('th', grid.headings)}"
        + "".join(line("td", row) for row in grid.rows)
        + "</table></div>"
        for grid in grids
    )
    return f'<div class="row">{"".join(tables)}</div>'


def _classes(fit: Fit) -> Grid:
    counts = [scored.confusion.sum(axis=1).tolist() for scored in fit.both()]
    rows = [
        [label, *(f"{count:,}" for count in own)]
        for label, *own in zip(fit.model.classes, *counts, strict=True)
    ]
    return Grid(_("Classes"), [fit.model.target, _("training"), _("test")][: len(counts) + 1], rows)


def _features(fit: Fit) -> Grid:
    rows = []
    for column, source in zip(fit.run.selection.features, fit.model.encoder.inputs, strict=True):
        values = source.cells(column, fit.run.selection.train)
        empty = 0 if column.missing is None else int(column.missing.sum())
        if isinstance(source, CategoryInput):
            about = [_("{count} levels").format(count=len(source.levels)), "", ""]
        else:
            spelled = date_label if column.kind == "date" else number
            about = [spelled(float(value)) for value in (values.mean(), values.min(), values.max())]
        rows.append([column.name, *about, f"{empty:,}"])
    return Grid(_("Features"), ["", _("mean"), _("lowest"), _("highest"), _("empty")], rows)


def _settings(fit: Fit) -> Grid:
    recipe = fit.recipe
    chosen = {"model": recipe.model, **recipe.differences(DEFAULTS)}
    rows = [[_(SETTINGS[name].label), _setting_text(name, value)] for name, value in chosen.items()]
    return Grid(_("Settings that are not the defaults"), ["", _("value")], rows)


def _setting_text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return _("on") if value else _("off")
    return ", ".join(options_for({name: value})[1:]) or str(value)

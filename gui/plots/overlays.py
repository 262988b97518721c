"""How the lines and markers over the boundary plot look, and their keys in its legend."""

import numpy as np

from engine.arrays import Integers
from engine.data.table import Table
from engine.language import _
from engine.model import Model
from engine.views.plane import Plane
from engine.views.surface import ellipse, joined
from gui.plots.drawing import Drawing
from gui.plots.ink import DASHED, DOTTED, Style, marker, pen, ring
from gui.plots.items import Group, Stroke
from gui.plots.legend import Key, class_keys
from gui.plots.points import marker_size
from gui.theme import theme

_MOST_RINGS, _MOST_HIGHLIGHTS, _MOST_CROSSES = 400, 2000, 5000
_MOST_NAMED_RUNS = 4
_MANY_CLASSES = 5
"""From this many on, lines are fewer and lighter."""


def strokes(drawing: Drawing) -> list[Stroke]:
    """From the bottom up."""
    if not (surface := drawing.surface):
        return []
    colours, is_busy = theme.colours, len(drawing.plane.classes) >= _MANY_CLASSES
    lines = [
        (surface.contours, pen(colours.faint, 1, DASHED)),
        (drawing.goal, pen(colours.text, 1.5, DOTTED, 0.25 if is_busy else 0.55)),
        (drawing.truth, pen(colours.warning, 1.5, DASHED)),
    ]
    for place, outline in enumerate(drawing.pinned):
        lines.append((outline, pen(colours.of_run(place), 1.5)))
    for place, bell in enumerate(drawing.bells):
        outlines = joined(ellipse(*bell, size) for size in ((1,) if is_busy else (1, 2)))
        lines.append((outlines, pen(colours.of_class(place), 1.4)))
    width = 1 if surface.curves else 1.2 if is_busy else 2
    lines.append((surface.boundary, pen(colours.text, width)))
    for place, curve in enumerate(surface.curves):
        colour = colours.text if len(surface.curves) == 1 else colours.of_class(place)
        lines.append((curve, pen(colour, 2.2)))
    return lines


def rings(drawing: Drawing) -> list[Group]:
    """Round the points that the fit singles out, with each Gaussian's centre."""
    plane, colours = drawing.plane, theme.colours
    size = marker_size(len(plane.x))
    # Many rings must not blot out the points that they are about.
    crowd = min(len(drawing.wrong) / 150, 1)
    reach, opacity = 8 if crowd < 0.5 else 5, round(0.75 - 0.4 * crowd, 1)
    centres = [
        ([mean[0]], [mean[1]], marker(colours.of_class(place), "+", 18))
        for place, (mean, _spread) in enumerate(drawing.bells)
    ]
    return [
        _once_at(plane, drawing.wrong, ring(colours.text, "o", size + reach, 1, opacity)),
        _once_at(plane, drawing.supporting, ring(colours.muted, "s", size + 5, 1)),
        _once_at(plane, drawing.corrected, ring(colours.warning, "o", size + 16, 2.5)),
        *centres,
    ]


def _once_at(plane: Plane, places: Integers, style: Style) -> Group:
    """Points that coincide share a ring."""
    if len(places) > _MOST_RINGS:
        return (), (), style
    spots = np.unique(plane.x[places] + 1j * plane.y[places])
    return spots.real, spots.imag, style


def highlights(plane: Plane, rows: Integers) -> Group:
    places = plane.places_of(rows)[:_MOST_HIGHLIGHTS]
    style = ring(theme.colours.accent, "o", 22 if len(places) < 5 else 14, 2.5)
    return plane.x[places], plane.y[places], style


def crosses(plane: Plane, model: Model, generated: Table) -> list[Group]:
    if not all(generated.find(each.column) for each in model.encoder.inputs):
        return []
    some = slice(None, None, 1 + generated.row_count // _MOST_CROSSES)
    x, y = plane.locate(generated, some)
    target = generated.columns[-2]  # The last marks the rows as synthetic.
    groups = []
    for code, name in enumerate(target.levels):
        if name in model.classes:
            place, own = model.classes.index(name), target.values[some] == code
            lane = place / (len(model.classes) - 1) * 0.9 + 0.05
            heights = np.full(own.sum(), lane) if plane.is_curve else y[own]
            groups.append((x[own], heights, marker(theme.colours.of_class(place), "x", 7)))
    return groups


def keys(drawing: Drawing, has_generated: bool) -> list[Key]:
    plane, colours = drawing.plane, theme.colours
    shows_test_rows = drawing.points is None and plane.training_count < len(plane.x)
    rings_errors = drawing.surface and len(drawing.wrong) <= _MOST_RINGS
    rings_supports = 0 < len(drawing.supporting) <= _MOST_RINGS
    extras = [
        (shows_test_rows, Key(_("test row"), colours.faint, "t1", hollow=True)),
        (rings_errors, Key(_("misclassified"), colours.text, "o", hollow=True)),
        (rings_supports, Key(_("support vector"), colours.muted, "s", hollow=True)),
        (len(drawing.corrected), Key(_("this update"), colours.warning, "o", hollow=True)),
        (has_generated, Key(_("generated"), colours.muted, "x")),
        (drawing.goal.size, Key(_("optimum"), colours.text, style=DOTTED)),
        (drawing.truth.size, Key(_("true boundary"), colours.warning, style=DASHED)),
    ]
    return class_keys(plane.classes) + _run_keys(drawing) + [key for shown, key in extras if shown]


def _run_keys(drawing: Drawing) -> list[Key]:
    """A race's many boundaries are named in the cost plot alone."""
    if not 0 < len(drawing.pinned) <= _MOST_NAMED_RUNS:
        return []
    own, *names = drawing.run_names
    drawn = [place for place, outline in enumerate(drawing.pinned) if outline.size]
    keys = [Key(names[place], theme.colours.of_run(place)) for place in drawn]
    return [Key(own, theme.colours.text), *keys] if keys else []

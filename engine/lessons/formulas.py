"""LaTeX formulas as SVG outlines."""

from functools import lru_cache
from typing import NamedTuple

from engine.finding import Refusal
from engine.language import N_

EM = 20
"""The size of the type, in the SVG's units."""


class Typeset(NamedTuple):
    svg: bytes
    depth: float
    """How far the picture reaches below the baseline."""


@lru_cache(maxsize=1024)
def typeset(latex: str, inline: bool) -> Typeset:
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt reads SVG Tiny, which has no symbols.
    try:
        picture = Latex(latex, size=EM, inline=inline)
        _left, top, _width, height = map(float, picture.svgxml().attrib["viewBox"].split())
        return Typeset(picture.svg().encode(), top + height)
    except Exception as error:  # Its parsers' errors share no narrower base.
        raise Refusal(N_("The formula {formula} cannot be typeset."), formula=[latex]) from error

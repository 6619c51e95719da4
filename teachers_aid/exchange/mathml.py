"""LaTeX as MathML, which a browser draws with no script and no network."""

from __future__ import annotations

from functools import cache

import nh3
from latex2mathml.converter import convert

_TAGS = """math mi mn mo mtext mspace mrow mstyle mpadded mphantom mfrac msqrt mroot msub msup
msubsup munder mover munderover menclose mtable mtr mtd"""
_ATTRIBUTES = """display displaystyle mathvariant stretchy fence form accent linethickness
movablelimits columnalign width minsize maxsize"""


def as_mathml(latex: str, stands_alone: bool) -> str | None:
    """None for what the converter does not know."""
    try:
        drawn = convert(
            latex.replace("{aligned}", "{align*}"), display="block" if stands_alone else "inline"
        )
    except Exception:  # Its errors share no base.
        return None
    # It prints a command that it does not know, and the `&` of such an environment. It passes on
    # whatever stands in \text{}.
    return None if "<mi>\\" in drawn or "<mi>&</mi>" in drawn else _cleaner().clean(drawn)


@cache
def _cleaner() -> nh3.Cleaner:
    return nh3.Cleaner(set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())})

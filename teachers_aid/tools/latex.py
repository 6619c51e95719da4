r"""Gives LaTeX back the backslashes that JSON took: a model's \frac arrives as a form feed."""

from __future__ import annotations

import re
from typing import Any

_LETTERS = {"\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t"}
_CODE = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)
# A price is no formula: that has no space inside its dollars, and no figure after them.
_MATH = re.compile(
    r"(?P<display>\$\$[^$]{1,2000}\$\$|\\\[.{1,2000}?\\\]|\\begin\{.{1,2000}?\\end\{)"
    r"|\$(?! )[^$]{1,300}(?<!\s)\$(?!\d)|\\\(.{1,300}?\\\)",
    re.DOTALL,
)
# No text has a backspace or a form feed before a letter, or these letters after a tab or a return.
_ANYWHERE = re.compile(
    r"[\b\f](?=[A-Za-z])"
    r"|(?:\t(?=(?:ext[a-z]*|frac|ilde)\{|(?:imes|heta|riangle)(?![a-z]))"
    r"|\r(?=ight(?:arrow|leftharpoons)?(?![a-z])))"
)
# In a formula that is set on its own lines, a short name must not be a line's first variable.
_LONG_N = r"(?:eq|abla|otin|mid|leq|geq|ewline|exists|onumber|subseteq|parallel|cong|sim)"
_SHORT_N = r"(?:u|e|i|eg|ot)"
_INLINE = re.compile(rf"[\t\r](?=[a-z])|\n(?=(?:{_LONG_N}|{_SHORT_N})(?![A-Za-z]))")
_DISPLAY = re.compile(
    rf"\r(?=[a-z])|(?<![\n\t])\t(?=[a-z])|\t(?=(?:an|anh|au|o|op|herefore)(?![a-z]))"
    rf"|\n(?={_LONG_N}(?![A-Za-z]))|(?<=[ {{(=_^\d])\n(?={_SHORT_N}(?![A-Za-z]))"
)


def with_backslashes(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: with_backslashes(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_backslashes(item) for item in value]
    if not isinstance(value, str):
        return value
    parts = _CODE.split(_ANYWHERE.sub(_restore, value))
    parts[::2] = [_MATH.sub(_in_formula, prose) for prose in parts[::2]]
    return "".join(parts)


def _in_formula(formula: re.Match[str]) -> str:
    return (_DISPLAY if formula["display"] else _INLINE).sub(_restore, formula[0])


def _restore(control: re.Match[str]) -> str:
    return f"\\{_LETTERS[control[0]]}"

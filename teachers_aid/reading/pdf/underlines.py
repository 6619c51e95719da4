"""Underlining, which a PDF draws as a rule like any other."""

from __future__ import annotations

from teachers_aid.reading.pdf.lines import Line
from teachers_aid.reading.pdf.rules import Rule, Rules

_LONGEST = 100


def mark_underlined(lines: list[Line], rules: Rules) -> None:
    for line in lines if rules.across else ():
        if len(line.text) <= _LONGEST and not line.is_row:
            line.is_underlined = any(_is_under(rule, line) for rule in rules.across)


def _is_under(rule: Rule, line: Line) -> bool:
    """It may start after the line's number."""
    if not 0 <= line.y - rule.at < 0.35 * line.size or abs(rule.end - line.right) > line.size:
        return False
    return -line.size < rule.start - line.left < min(4 * line.size, (line.right - line.left) / 2)

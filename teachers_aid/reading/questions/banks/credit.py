"""Moodle gives each answer a share of the mark. Here an answer is right or it is not."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from teachers_aid.reading.questions.collector import Answer, Collector
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.translation import gettext as _

_WILDCARD = re.compile(r"(?<!\\)\*")
_FULL = 99.9


class Scored(NamedTuple):
    text: str
    percent: float
    feedback: str = ""


def number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise UnreadableRow(
            _('has "%(text)s" where a number should be') % {"text": text[:20]}
        ) from None


def choices(collector: Collector, scored: Sequence[Scored], several: bool) -> list[Answer]:
    best = max((each.percent for each in scored), default=0)
    if not several and any(0 < each.percent < best for each in scored):
        collector.lose(_("an answer that earned part of the mark counts as wrong"))
    return [
        Answer(text, percent > 0 and (several or percent == best), feedback)
        for text, percent, feedback in scored
    ]


def shares_the_mark(scored: Sequence[Scored]) -> bool:
    percents = [each.percent for each in scored if each.percent > 0]
    return len(percents) > 1 and max(percents) < _FULL


def accepted(collector: Collector, scored: Sequence[Scored]) -> list[Answer]:
    """The typed answers that earn the whole mark."""
    keys = [each for each in scored if each.percent >= _FULL]
    exact = {each.text: each for each in keys if not _WILDCARD.search(each.text)}
    if keys and not exact:
        raise UnreadableRow(
            _('accepts the pattern "%(text)s", which cannot be imported') % {"text": keys[0].text}
        )
    if any(each.text not in exact for each in keys):
        collector.lose(_("an accepted answer with a wildcard was left out"))
    if len(keys) < len(scored):
        collector.lose(_("typed answers that are wrong or partly right were left out"))
    return [Answer(text.replace("\\*", "*"), True, each.feedback) for text, each in exact.items()]


def out_of_range() -> UnreadableRow:
    return UnreadableRow(_("accepts a range of numbers, which cannot be imported"))

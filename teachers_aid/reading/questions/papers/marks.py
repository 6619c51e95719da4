"""Keys that are marked on the options themselves: by a sign, or by how they look."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from teachers_aid.reading import spans
from teachers_aid.reading.questions.cells import MAY_BE_TEXT, marked_side
from teachers_aid.reading.questions.papers.grammar import BULLETS, SIGNS, Label
from teachers_aid.reading.questions.papers.items import Item, Option
from teachers_aid.reading.questions.papers.lines import Line
from teachers_aid.reading.questions.papers.verdicts import verdicts_of
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop

_LOOKS = {
    spans.HIGHLIGHTED: gettext_noop("highlighting"),
    spans.BOLD: gettext_noop("bold type"),
    spans.UNDERLINED: gettext_noop("underlining"),
    spans.COLOURED: gettext_noop("colour"),
    spans.ITALIC: gettext_noop("italics"),
    spans.STRUCK: gettext_noop("being the only one that is not struck out"),
}
_LONGEST_OPTION = 200


def find_unlabelled(item: Item) -> list[Option]:
    """The lines after the one that asks, if they could be its options."""
    lines = [line for line in item.prompt if line.text]
    asking = [n for n, line in enumerate(lines[:-2]) if re.search(r"[?？؟:：…]$|__", line.text)]
    rest = lines[asking[-1] + 1 if asking else 1 :]
    if item.has_labels or not 2 <= len(rest) <= 10:
        return []
    if any(x.is_code or len(x.text) > _LONGEST_OPTION for x in rest):
        return []
    return [Option(Label(BULLETS, 0, 0), Line(""), [line]) for line in rest]


def take_signs(items: Sequence[Item]) -> None:
    """Tick the options that carry a star, a tick or "(correct)", and take that out of the text."""
    for item in items:
        signs = [option.head.text[:1] for option in item.options]
        for option, sign in zip(item.options, signs, strict=True):
            # Before every option, a sign is a bullet.
            if sign and sign in SIGNS and not (option.label.is_box or _is_starred(option)):
                option.label = option.label._replace(is_ticked=len(set(signs)) > 1)
    _take_verdicts([item for item in items if item.options and not item.ticked])
    unticked = [item for item in items if item.options and not item.ticked]
    typed = [[_if_markable(option) for option in item.options] for item in unticked]
    if 2 * len(unticked) < sum(bool(item.options) for item in items):
        return
    if not (side := marked_side(typed)):
        return
    for item, texts in zip(unticked, typed, strict=True):
        found = [side.fullmatch(text) for text in texts]
        # Beside a stated key, a star is a pointer or a wildcard.
        if all(found) or (item.keys and any(m and MAY_BE_TEXT.search(m[0]) for m in found)):
            continue
        for option, match in zip(item.options, found, strict=True):
            if match:
                _tick(option, match[1], True)


def _is_starred(option: Option) -> bool:
    return bool(re.match(r"\*\S", option.head.text))


def _if_markable(option: Option) -> str:
    """Not code, nor an ending that has been judged as a verdict."""
    is_judged = option.text.endswith(")") and MAY_BE_TEXT.search(option.text[-7:])
    return "" if is_judged or option.lines[0].look() & spans.CODE else option.text


def _take_verdicts(items: Sequence[Item]) -> None:
    """One that could be the option's own words counts only where it is the paper's habit."""
    found = [verdicts_of(item) for item in items]
    keyless = [each for item, each in zip(items, found, strict=True) if not item.keys]
    marked = sum(any(verdict and verdict.is_right for verdict in each) for each in keyless)
    is_habit = marked > 1 and 2 * marked >= len(keyless)
    for item, verdicts in zip(items, found, strict=True):
        is_sure = any(verdict and verdict.is_right and verdict.is_sure for verdict in verdicts)
        is_whole = all(verdicts) and len({verdict and verdict.is_right for verdict in verdicts}) > 1
        if is_sure or (not item.keys and (is_habit or is_whole)):
            for option, verdict in zip(item.options, verdicts, strict=True):
                if verdict:
                    _tick(option, verdict.text, verdict.is_right)


def _tick(option: Option, text: str, is_ticked: bool) -> None:
    option.label = option.label._replace(is_ticked=is_ticked)
    option.lines = [replace(option.lines[0], text=text.strip(), looks=())]


def take_looks(items: Sequence[Item]) -> str:
    """Tick the options that stand out, if that is how the paper shows its keys. Says in what way.

    One bold option in a paper is emphasis, and italics are also for titles and species.
    """
    keyless = [item for item in items if item.options and not (item.keys or item.ticked)]
    standing = [_standing_out(item) for item in keyless]
    counts = Counter(look for found in standing for look in found)
    used = [
        look
        for look in _LOOKS
        if counts[look] >= len(keyless) * (0.8 if look == spans.ITALIC else 0.5) > 0
    ]
    if not used or (len(keyless) == 1 and sum(bool(item.options) for item in items) > 1):
        return ""
    look = max(used, key=counts.__getitem__)
    marked = [
        (item, found[look]) for item, found in zip(keyless, standing, strict=True) if look in found
    ]
    if look == spans.COLOURED and all(1 < len(keys) == len(i.options) - 1 for i, keys in marked):
        return ""  # It may be the wrong ones that are red.
    for item, found in zip(keyless, standing, strict=True):
        if len({found[each] for each in used if each in found}) > 1:
            item.fault = _("has different options marked in different ways")
        for place in found.get(look, ()):
            item.options[place].label = item.options[place].label._replace(is_ticked=True)
            item.is_marked_by_look = True
    return _(_LOOKS[look])


def _standing_out(item: Item) -> dict[int, frozenset[int]]:
    texts = [option.lines[0].look() for option in item.options]
    heads = [option.head.look() for option in item.options]
    found = {}
    for look in _LOOKS:
        for looks in (heads, texts):
            places = frozenset(place for place, own in enumerate(looks) if own & look)
            if look == spans.STRUCK:
                # One that is struck out alone may be withdrawn, or crossed as the key.
                is_one_left = len(places) == len(looks) - 1 > 1
                places = frozenset(range(len(looks))) - places if is_one_left else frozenset()
            if 0 < len(places) < len(looks):
                found[look] = places
    return found

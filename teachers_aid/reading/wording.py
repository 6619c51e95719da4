"""Phrases that notices share."""

from collections.abc import Iterable, Sequence

from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext


def on_pages(numbers: Sequence[int]) -> str:
    pages = ngettext("page %(numbers)s", "pages %(numbers)s", len(numbers))
    return pages % {"numbers": ranges(numbers)}


def some_of(items: Sequence[str], most: int) -> str:
    listed = ", ".join(items[:most])
    if len(items) <= most:
        return listed
    return _("%(items)s and %(count)d more") % {"items": listed, "count": len(items) - most}


def ranges(numbers: Iterable[int]) -> str:
    """Rising numbers as people write them: "2, 5–9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] + 1 == number:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    shown = [str(first) if first == last else f"{first}–{last}" for first, last in runs[:20]]
    listed = ", ".join(shown)
    return _("%(items)s and more") % {"items": listed} if runs[20:] else listed

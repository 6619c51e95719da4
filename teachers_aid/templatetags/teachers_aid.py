from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django import template

from teachers_aid.proposals import wording
from teachers_aid.proposals.presenter import rendering

register = template.Library()
register.filter("word", wording.word)
register.filter("counted", wording.counted)
register.filter("moment", wording.moment)
register.filter("deed", wording.deed)
register.filter("markdown", rendering.rich)


@register.filter
def get(mapping: Mapping[str, Any] | None, key: str) -> Any:
    return mapping.get(key) if mapping else None

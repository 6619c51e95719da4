from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django import template

from teachers_aid.catalog import labels
from teachers_aid.proposals import wording
from teachers_aid.proposals.presenter import rendering

register = template.Library()
register.filter("word", labels.word)
register.filter("counted", labels.counted)
register.filter("moment", wording.moment)
register.filter("with_pictures", rendering.with_pictures)


@register.filter
def markdown(text: str, proposal_id: int | None = None) -> str:
    return rendering.rich(text, proposal_id=proposal_id)


@register.filter
def get(mapping: Mapping[str, Any] | None, key: str) -> Any:
    return mapping.get(key) if mapping else None

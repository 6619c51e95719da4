from __future__ import annotations

from teachers_aid.reading.ooxml.blocks import Block
from teachers_aid.reading.ooxml.package import Part


def read_embedded(part: Part, identifier: str | None, notices: dict[str, None]) -> list[Block]:
    notices["An embedded document was left out."] = None
    return []

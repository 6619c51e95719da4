"""Footnotes and endnotes, numbered in the order in which the text refers to them."""

from __future__ import annotations

from teachers_aid.reading.elements import Element
from teachers_aid.reading.numerals import numeral
from teachers_aid.reading.ooxml.names import W, attribute, integer, is_true
from teachers_aid.reading.ooxml.package import Part


class Notes:
    def __init__(self, document: Part, kind: str, default_style: str) -> None:
        self.part = document.first(f"{kind}s") or document
        elements = self.part.root.findall(W + kind)
        self._unread = {element.get(W + "id"): element for element in elements}
        settings = document.root.find(f"{W}body/{W}sectPr/{W}{kind}Pr")
        self._style = attribute(settings, W + "numFmt") or default_style
        self._next = integer(attribute(settings, W + "numStart"), 1)

    def take(self, reference: Element) -> tuple[str, Element] | None:
        """A note's label and content, the first time that it is referred to."""
        note = self._unread.pop(reference.get(W + "id"), None)
        if note is None:
            return None
        if is_true(reference.get(W + "customMarkFollows")):
            return "", note  # The author's own mark is ordinary text, in both places.
        self._next += 1
        return f"[{numeral(self._next - 1, self._style)}]", note

"""Looks through a file for its matter. Where the evidence is thin, text stays in the course."""

from __future__ import annotations

from collections import defaultdict

from teachers_aid.outline.matter import decks, front, keys, pieces, records
from teachers_aid.outline.matter.pieces import Piece
from teachers_aid.outline.matter.survey import Survey
from teachers_aid.reading.document import Document

# What is strewn through a file is listed once.
_GATHERED = (pieces.COVER, pieces.REPEATED, pieces.FOOTER, pieces.PLACEHOLDER)


def find_matter(document: Document, title: pieces.Place | None) -> list[Piece]:
    """`title` is the line that names the course, and is neither matter nor teaching."""
    if document.kind == "sheet" or not document.sections:
        return []
    survey = Survey(document)
    if is_deck := document.kind == "slides":
        decks.take_footers(survey)
    front.take_contents(survey)
    records.take_placeholders(survey)
    if is_deck:
        decks.take_title_slide(survey)
        decks.take_closing_slides(survey)
        decks.take_makers(survey)
        decks.take_repeats(survey)
    else:
        records.take_records(survey)
        records.take_forms(survey)
    records.take_credits(survey)
    keys.take_keys(survey)
    if not is_deck:
        front.take_cover(survey)
        front.take_imprint(survey)
    survey.taken.update([title] if title else ())
    if not any(map(survey.free, range(len(document.sections)))):
        return []  # Then it is what the file is about.
    gathered: dict[tuple[str, int], list[pieces.Place]] = defaultdict(list)
    for number, piece in enumerate(survey.pieces):
        is_strewn = piece.reason in _GATHERED or (is_deck and piece.reason == pieces.CONTENTS)
        gathered[piece.reason, -1 if is_strewn else number] += set(piece.places) - {title}
    found = [
        Piece(reason, tuple(sorted(places, key=_order)))
        for (reason, _), places in gathered.items()
        if places
    ]
    return sorted(found, key=lambda piece: _order(piece.places[0]))


def _order(place: pieces.Place) -> tuple[int, int]:
    return place[0], -1 if place[1] is None else place[1]

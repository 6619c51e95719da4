"""The kinds of matter, and a stretch of a file that is one of them."""

from __future__ import annotations

from typing import NamedTuple

COVER = "It is the cover."
CONTENTS = "It is a list of contents."
RECORD = "It is the file's record of revisions or approvals."
FORM = "It is a form to sign."
CREDITS = "It gives credits or a copyright notice."
CLOSING = "It is a closing slide."
REPEATED = "It repeats the slide beside it."
FOOTER = "It is repeated on most slides, as a footer."
KEYS = "It gives away the answers to questions. Import the file as questions to set them as a test."
PLACEHOLDER = "It is an editor's placeholder."

# A section's number and a passage's, which is None for the heading.
Place = tuple[int, int | None]


class Piece(NamedTuple):
    reason: str
    places: tuple[Place, ...]

    @property
    def has_text(self) -> bool:
        """Word's own table of contents is not read, so only its heading is left of it."""
        return any(passage is not None for _, passage in self.places)

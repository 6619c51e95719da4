"""The kinds of matter, and a stretch of a file that is one of them."""

from __future__ import annotations

from typing import NamedTuple

from teachers_aid.translation import gettext_noop

COVER = gettext_noop("It is the cover.")
CONTENTS = gettext_noop("It is a list of contents.")
RECORD = gettext_noop("It is the file's record of revisions or approvals.")
FORM = gettext_noop("It is a form to sign.")
CREDITS = gettext_noop("It gives credits or a copyright notice.")
CLOSING = gettext_noop("It is a closing slide.")
REPEATED = gettext_noop("It repeats the slide beside it.")
FOOTER = gettext_noop("It is repeated on most slides, as a footer.")
KEYS = gettext_noop(
    "It gives away the answers to questions. Import the file as questions to set them as a test."
)
PLACEHOLDER = gettext_noop("It is an editor's placeholder.")

# A section's number and a passage's, which is None for the heading.
Place = tuple[int, int | None]


class Piece(NamedTuple):
    reason: str
    places: tuple[Place, ...]

    @property
    def has_text(self) -> bool:
        """Word's own table of contents is not read, so only its heading is left of it."""
        return any(passage is not None for _, passage in self.places)

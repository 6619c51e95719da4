"""Twelve real handbooks with model-labelled expectations, where they are present."""

import json
import runpy

import pytest

from teachers_aid.outline import make_outline
from teachers_aid.reading import AttachmentPipeline
from tests.outline.documents import assert_sound
from tests.support import MATERIAL

HANDBOOKS = MATERIAL.with_name("handbooks")
ENTRIES = json.loads((HANDBOOKS / "manifest.json").read_text()) if HANDBOOKS.is_dir() else []


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_a_handbook_gives_its_authors_structure(entry):
    shortfalls = runpy.run_path(str(HANDBOOKS / "score.py"))["shortfalls"]
    document = AttachmentPipeline().read(HANDBOOKS / entry["file"]).without_speaker_notes()

    outline = make_outline([document])

    titles = [item.title for item in (*outline.modules, *outline.lessons)]
    bodies = [outline.body(lesson) for lesson in outline.lessons]
    # The scorer takes "<Revision Description>" for a tag, and finds what is left in any text.
    junk = [words.strip("<>") for words in entry["junk"]]
    assert shortfalls(entry | {"junk": junk, "pictures": 0}, outline.title, titles, bodies, 0) == []
    assert_sound(outline)

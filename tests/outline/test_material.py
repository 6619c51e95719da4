"""Real handbooks, where they are present."""

from functools import cache
from pathlib import Path

import pytest

from teachers_aid.outline import compare, make_outline
from teachers_aid.reading import AttachmentPipeline
from tests.outline.documents import assert_no_heading_is_lost, assert_sound, markdown, touched

MATERIAL = Path(__file__).resolve().parents[3] / "shared" / "material"

pytestmark = pytest.mark.skipif(not MATERIAL.is_dir(), reason="The real files are absent.")


@cache
def read(name):
    return AttachmentPipeline().read(MATERIAL / name)


def test_three_versions_of_a_policy_differ_in_just_what_was_edited():
    first = make_outline([read("security-incidents-v1.md")])
    second = compare(first, read("security-incidents-v2.md"), "security-incidents-v1.md")
    third = compare(second.outline, read("security-incidents-v3.md"), second.source)

    assert touched(second) == {"l3": "changed"}
    assert "Phishing" in first.lesson("l3").title
    assert touched(third) == {"l2": "changed", "l13": "added", "l8": "removed"}
    assert "stolen" in third.outline.lesson("l13").title
    assert "Drive" in first.lesson("l8").title
    assert third.moved_modules == [first.module_of("l5").key]
    assert third.follow("l2", "within 1 hour") is None
    assert third.follow("l4", "within 1 hour").lesson_key == "l4"


def test_the_same_policy_in_word_is_no_change():
    outline = make_outline([read("security-incidents-v1.md")])

    revision = compare(outline, read("security-incidents-v1.docx"), "security-incidents-v1.md")

    assert revision.is_empty


@pytest.mark.parametrize("name", ["nist-800-63-2017.md", "nist-800-63-2017.docx"])
def test_a_long_standard_is_outlined_whole(name):
    outline = make_outline([read(name)])

    assert_sound(outline)
    assert_no_heading_is_lost(outline)
    assert max(len(outline.body(lesson)) for lesson in outline.lessons) <= 6300
    unasked = {outline.module_of(x.key).title for x in outline.lessons if not x.gets_questions}
    assert unasked == {"References", "References (800-63A)"}


def test_one_changed_word_in_a_long_standard_touches_one_lesson():
    name = "nist-800-63-2017.md"
    edited = (MATERIAL / name).read_text().replace("at least 64 ", "at least 96 ", 1)

    revision = compare(make_outline([read(name)]), markdown(edited, name), name)

    assert list(touched(revision).values()) == ["changed"]

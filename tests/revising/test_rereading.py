"""A source that older readers stored is no new edition, and an edit of it still is."""

from dataclasses import replace

import pytest

from teachers_aid.agent.revising.rereading import reread
from teachers_aid.reading import visibility
from teachers_aid.reading.builder import DocumentBuilder

RULE = "Staff with difficulties must report a fault within 5 days, and appeal within 30 days."
EXITS = "Keep every exit clear of boxes and bicycles at all times."
FOOTER = "Acme staff handbook, page {}"


def read(*blocks, name="rules.pdf", reader=2, notices=()):
    """A block that starts with "#" is a heading, and one with "|" a table's row."""
    builder = DocumentBuilder(name)
    for block in blocks:
        if block.startswith("#"):
            builder.heading(block[2:], 1)
        else:
            builder.add(block, "table_row" if block.startswith("|") else "paragraph")
    return replace(builder.build(), reader=reader, notices=notices)


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ([RULE.replace("ffi", "")], [RULE]),
        ([RULE.replace("fi", "ϐi")], [RULE]),
        ([f"Faults {RULE}"], ["# Faults", RULE]),
        ([RULE, "IV. Exits", EXITS], [RULE, "# Exits", EXITS]),
        ([RULE[:31], RULE[31:], EXITS], [f"{RULE} {EXITS}"]),
        ([RULE, "[Picture: /Users/ann/a.png]"], [RULE, "[Picture: The door]"]),
        (["Day Rate", "Monday 5 euros"], ["| Day | Rate |", "| Monday | 5 euros |"]),
        ([EXITS, RULE], [RULE, EXITS]),
        ([RULE, *map(FOOTER.format, (1, 2)), EXITS, FOOTER.format(3)], [RULE, EXITS]),
    ],
    ids=["lost", "misread", "heading", "label", "breaks", "picture", "table", "columns", "footer"],
)
def test_a_better_reading_is_the_stored_source(then, now):
    stored = read(*then, reader=1)

    found = reread(stored, read(*now))

    assert (found.document.sections, found.notice) == (stored.sections, "")


def test_text_that_may_have_been_hidden_is_told_and_not_taken_for_an_edit():
    stored = read(RULE, EXITS, reader=1)

    found = reread(stored, read(RULE, notices=(visibility.NOTICE,)))

    assert found.document.sections == stored.sections
    assert "Keep every exit clear" in found.notice


def test_notes_that_were_once_read_as_text_are_told_and_not_taken_for_an_edit():
    stored = read(RULE, f"::: notes {EXITS} :::", name="deck.md", reader=1)

    found = reread(stored, replace(read(RULE, name="deck.md"), notes_left_out=1))

    assert found.document.sections == stored.sections
    assert "Keep every exit clear" in found.notice


@pytest.mark.parametrize(
    "edited",
    [
        RULE.replace("5", "3"),
        RULE.replace("5", "1.5"),
        RULE.replace("must", "must not"),
        RULE.replace("must", "may"),
        RULE.replace("5", "X").replace("30", "5").replace("X", "30"),
        f"{RULE} That does not hold for visitors or contractors.",
        "",
    ],
)
@pytest.mark.parametrize("name", ["rules.pdf", "rules.docx"])
def test_an_edit_comes_through_and_the_rest_keeps_its_stored_form(edited, name):
    stored = read("# Faults", RULE, f"Exits {EXITS}", name=name, reader=1)

    found = reread(stored, read("# Faults", edited, "# Exits", EXITS, name=name)).document

    assert [each.text for each in found.passages()] == [*filter(None, [edited]), f"Exits {EXITS}"]
    assert found.reader == 1


def test_the_very_same_file_is_unchanged_however_it_is_read():
    stored = replace(read(RULE), file_digest="same")

    assert reread(stored, replace(read(EXITS), file_digest="same")).document == stored

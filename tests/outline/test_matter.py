"""What a file holds besides its teaching is left out with its reason, and nothing else is."""

from dataclasses import replace

import pytest

from teachers_aid.agent.coverage import Coverage
from teachers_aid.outline import Outline, compare, make_outline
from teachers_aid.outline.matter import pieces
from teachers_aid.reading import Document
from tests.outline.documents import (
    assert_sound,
    deck,
    markdown,
    paragraphs,
    prose,
    sections,
    shape,
    touched,
)

CHAPTERS = sections(*((f"# {name}", paragraphs(name, 6)) for name in ("Fire", "Floods", "Pay")))
CONTENTS = "Fire ..... 2\n\nFloods ..... 4\n\nPay ..... 7"
HISTORY = "| Version | Date | Author |\n|---|---|---|\n| 1.0 | 3 May 2024 | J. Okafor |"
FORM = "I have read these rules.\n\nName: ________\n\nSignature: ________"
RULE = "Wardens sweep each floor, close all the doors and then take the register outside."


def outline_of(*texts, title=""):
    outline = make_outline([replace(markdown("\n\n".join(texts)), title=title)])
    assert_sound(outline)
    return outline


def reasons(outline):
    return [lesson.reason for lesson in outline.left_out]


def taught(outline):
    return "\n\n".join(outline.body(lesson) for lesson in outline.lessons)


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("Rules\n\nNorthtown School\n\nVersion 2\n\nMarch 2026", "", pieces.COVER),
        (f"# Table of contents\n\n{CONTENTS}", "", pieces.CONTENTS),
        ("# Sommaire\n\n- Fire\n- Floods\n- Pay", "", pieces.CONTENTS),
        (CONTENTS, "", pieces.CONTENTS),
        ("Fire – Page 2\n\nFloods – Page 4\n\nPay – Page 7", "", pieces.CONTENTS),
        ("Fire 2-3\n\nFloods 4\n\nPay B-1", "", pieces.CONTENTS),
        ("| Subject | Rules |\n|-|-|\n| Status | Final |\n| Owner | Ann |", "", pieces.RECORD),
        ("# Version history\n\n## Version 2\n\nFixed typos.", "", pieces.RECORD),
        ("", "# Training log\n\n| Name | Initials | Date |\n|-|-|-|\n| . | . | . |", pieces.FORM),
        ("", "Click here to enter text.", pieces.PLACEHOLDER),
        ("- [Fire](#fire)\n- [Floods](#floods)\n- [Pay](#pay)", "", pieces.CONTENTS),
        (f"# Revision history\n\n{HISTORY}", "", pieces.RECORD),
        ("", HISTORY, pieces.RECORD),
        ("", "# Änderungshistorie\n\n- 03.05.2024 neu\n- 01.02.2025 ergänzt", pieces.RECORD),
        ("", "Approved by: J. Okafor\n\nReview date: May 2027", pieces.RECORD),
        ("", f"# Before you start work\n\n{FORM}", pieces.FORM),
        ("", FORM, pieces.FORM),
        ("", "| Nombre | Fecha | Firma |\n|---|---|---|\n| . | . | . |", pieces.FORM),
        ("", "# Acknowledgements\n\nWe thank the wardens, who read the drafts.", pieces.CREDITS),
        ("", "© 2026 Northtown School. All rights reserved.", pieces.CREDITS),
        ("", "\\[Insert a plan of the site\\]", pieces.PLACEHOLDER),
    ],
    ids=lambda text: text[:12],
)
def test_matter_is_left_out_with_its_reason_and_the_rest_stays(before, after, reason):
    outline = outline_of(before, CHAPTERS, after, title="Rules")

    assert reasons(outline) == [reason]
    assert shape(outline) == {"Rules": ["Fire", "Floods", "Pay"]}
    assert taught(outline) == taught(outline_of(CHAPTERS))
    assert reason in [item.reason for item in outline.skipped()]


@pytest.mark.parametrize(
    "text",
    [
        "# Contents\n\n- Plasters\n- Sterile dressings\n- Gloves\n- Scissors",
        f"# Version control\n\nWe use Git. {prose('git')}",
        f"# Approvals\n\nSince 1 May 2024 a manager approves each trip. {prose('trips')}",
        "# Credits\n\nThe diploma takes 120 credits, of which 40 come from the placement.",
        "# Attribution\n\nMany licences ask that you name the authors of the code that you use.",
        "# Acknowledgements\n\nEvery paper must name the grant that paid for the work.",
        "# Prices\n\nTea ..... 2\n\nCoffee ..... 3\n\nLunch ..... 7",
        "# Risks\n\n1. Fire\n2. Floods\n3. Pay",
        "# Deliveries\n\nCheck the date and the driver's signature.",
        "| Date | Topic |\n|---|---|\n| 3 May 2026 | Fire |",
    ],
    ids=range(10),
)
def test_teaching_that_only_resembles_matter_stays(text):
    assert reasons(outline_of(CHAPTERS, text)) == reasons(outline_of(text, CHAPTERS)) == []


def test_a_contents_page_holds_no_chapters_whatever_its_level():
    outline = outline_of(f"# Contents\n\n{CONTENTS}\n\n{RULE}", CHAPTERS.replace("# ", "## "))

    assert shape(outline) == {"Handbook": ["Fire", "Floods", "Pay"]}
    assert taught(outline).startswith(RULE)


def test_a_file_that_is_only_a_form_is_taught():
    assert reasons(outline_of(FORM)) == reasons(outline_of("Rules", FORM, title="Rules")) == []
    assert make_outline([Document("a.md", (), title="Rules")]).lessons == ()


def test_matter_comes_back_in_its_place_and_stays_back():
    outline = outline_of(f"# Revision history\n\n{HISTORY}", CHAPTERS)
    outline = Outline.from_dict(outline.to_dict(), outline.documents)

    outline.restore(outline.left_out[0].key)

    assert shape(outline) == {"Handbook": ["Revision history", "Fire", "Floods", "Pay"]}
    newer = markdown(f"# Revision history\n\n{HISTORY}\n| 2.0 | 1 May 2025 | Li |\n\n{CHAPTERS}")
    assert touched(compare(outline, newer, "handbook.md")) == {outline.lessons[0].key: "changed"}


def test_new_matter_in_a_new_version_changes_no_lesson():
    outline = outline_of(CONTENTS, CHAPTERS)
    newer = markdown(f"{CONTENTS.replace('7', '8')}\n\n{CHAPTERS}\n\n# Revisions\n\n{HISTORY}")

    revision = compare(outline, newer, "handbook.md")

    assert revision.is_empty
    assert reasons(revision.outline) == [pieces.CONTENTS, pieces.RECORD]
    assert_sound(revision.outline)


def test_a_rule_that_is_added_beside_the_contents_is_taught():
    newer = markdown(f"{CONTENTS}\n\n{RULE}\n\n{CHAPTERS}")

    revision = compare(outline_of(CONTENTS, CHAPTERS), newer, "handbook.md")

    assert RULE in taught(revision.outline)
    assert_sound(revision.outline)


def test_a_deck_loses_its_agenda_its_build_ups_and_its_thanks():
    slides = deck(
        ("Induction",),
        ("Agenda", "Fire", "Pay"),
        ("Fire", RULE),
        ("Fire", RULE, prose("drills")),
        ("Pay", prose("pay")),
        ("Questions", "Who sweeps each floor?"),
        ("Merci de votre attention !", "jo@example.org"),
    )

    outline = make_outline([slides])

    assert reasons(outline) == [pieces.CONTENTS, pieces.REPEATED, pieces.CLOSING]
    assert outline.body(outline.lessons[0]) == f"- {RULE}\n- {prose('drills')}"
    assert "Who sweeps each floor?" in taught(outline)
    assert_sound(outline)


def test_a_repeated_slide_is_taught_once_its_twin_is_gone():
    slides = [("Pay", prose("pay")), ("Fire", RULE), ("Fire", RULE, prose("drills"))]

    revision = compare(make_outline([deck(*slides)]), deck(*slides[:2]), "talk.pptx")

    assert taught(revision.outline).count(RULE) == 1


def test_coverage_lists_each_piece_and_still_counts_its_section_as_used():
    outline = outline_of(CONTENTS, CHAPTERS, HISTORY)

    sections = Coverage.of(outline, {}).sections

    assert [each.reason for each in sections] == [pieces.CONTENTS, "", "", pieces.RECORD, ""]
    assert [each.heading for each in sections if each.status == "used"] == ["Fire", "Floods", "Pay"]
    assert sum(s.characters for s in sections) == sum(u.characters for u in outline.coverage())


ASKED = (
    "1. Who sweeps?\n   - a) Wardens{}\n   - b) Cooks\n\n{}"
    "2. Who counts?\n   - a) Cooks\n   - b) Wardens{}"
)


@pytest.mark.parametrize(
    ("review", "key", "stays"),
    [
        (ASKED.format(" --> Correct answer", "", " (correct)"), "orrect", False),
        (ASKED.format("", "Answer: a\n\n", "\n\nAnswer: b"), "Answer", False),
        (ASKED.format("", "", "").replace("Wardens", "**Wardens**"), "**", False),
        (ASKED.format("", "", "\n\nAnswers: 1-a, 2-b"), "1-a", True),
        (ASKED.format("", "", "\n\n# Answer key\n\n1. A\n2. B"), "1. A", True),
    ],
)
def test_review_questions_do_not_show_their_keys(review, key, stays):
    outline = outline_of(CHAPTERS, f"# Review\n\n{RULE}\n\n{review}")

    assert reasons(outline) == [pieces.KEYS]
    assert RULE in taught(outline)
    assert key not in taught(outline)
    assert ("Who counts?" in taught(outline)) == stays


@pytest.mark.parametrize(
    "text",
    [
        ASKED.format("", "", ""),
        f"Who sweeps?\n\nAnswer: {RULE}",
        "| Question | Answer |\n|---|---|\n| Who sweeps? | A warden |\n| When? | At the bell |",
        "| Question | Yes | No |\n|---|---|---|\n| Is it smoking? | Leave | Look again |",
        "| Day | Early | Late | Lead |\n|---|---|---|---|\n| Monday | Ada | Bo | Bo |",
        "- [x] Doors\n- [ ] Windows\n\nAll done?",
        "1. What do I do first?\n   - **Shut the door**\n   - Leave",
    ],
)
def test_questions_with_no_key_and_answers_that_teach_stay(text):
    assert reasons(outline_of(CHAPTERS, f"# Review\n\n{RULE}\n\n{text}")) == []


@pytest.mark.parametrize("header", ["Question | A | B | Answer", "Kysymys | A | B | Oikea"])
def test_a_table_of_questions_does_not_show_its_keys(header):
    table = f"| {header} |\n|---|---|---|---|\n| Who counts? | Cooks | Wardens | B |"
    outline = outline_of(CHAPTERS, f"# Review\n\n{RULE}\n\n{table}\n| Where? | Yard | Hall | A |")

    assert reasons(outline) == [pieces.KEYS]
    assert RULE in taught(outline)
    assert "Who counts?" not in taught(outline)


def test_who_wrote_it_and_further_lists_go_with_the_contents_and_a_foreword_stays():
    front = f"# Prepared by\n\nAnn Lee\n\n# Foreword\n\n{RULE}\n\n# Contents\n\n{CONTENTS}"

    outline = outline_of(front, "# Tables\n\nTable 1. Rates ..... 8", CHAPTERS)

    assert reasons(outline) == [pieces.COVER, pieces.CONTENTS, pieces.CONTENTS]
    assert RULE in taught(outline)


@pytest.mark.parametrize(
    ("largest", "title"),
    [("Northtown University", "Fire Safety Plan"), ("Hospital Hygiene", "Hospital Hygiene")],
)
def test_the_owners_name_is_not_the_title(largest, title):
    cover = f"{largest}\n\nDepartment of Chemistry\n\nFire Safety Plan"

    assert outline_of(cover, CHAPTERS, title=largest).title == title


def test_a_deck_loses_its_presenter_its_overview_its_funding_and_its_keys():
    slides = deck(
        ("Fire safety",),
        ("About me", "Ann Lee"),
        ("What is coming", "Alarms", "Exits"),
        ("Alarms", RULE, RULE),
        ("Who sweeps?", "A. Cooks", "B. Wardens (correct)"),
        ("Exits", RULE, RULE),
        ("Support", "This work was funded by the town."),
    )

    outline = make_outline([slides])

    assert [lesson.title for lesson in outline.lessons] == ["Alarms", "Exits"]
    assert reasons(outline) == [pieces.COVER, pieces.CONTENTS, pieces.KEYS, pieces.CREDITS]


def test_a_title_in_the_style_of_the_chapters_names_no_lesson():
    outline = outline_of("# The Site Manual\n\nAnn Lee\n\nNorthtown School", CHAPTERS)

    assert (outline.title, outline.lessons[0].title) == ("The Site Manual", "Fire")
    assert "Ann Lee" not in taught(outline)


def test_an_opening_list_of_the_chapters_is_their_contents():
    listing = "- Fire\n- Floods\n- Pay\n- Leave"

    assert reasons(outline_of(listing, CHAPTERS, f"# Leave\n\n{RULE}")) == [pieces.CONTENTS]


def test_a_covers_foot_and_a_back_cover_go_and_a_disclaimer_stays():
    cover = f"Rules\n\nVersion 2\n\n{RULE}\n\nAnn Lee\n\nMay 2026"
    back = "12 High Street\n\nwww.example.org\n\n© 2026 Northtown School"

    text = taught(outline_of(cover, CHAPTERS, back, title="Rules"))

    assert (RULE in text, "Ann Lee" in text, "High Street" in text) == (True, False, False)

from dataclasses import replace

import pytest

from teachers_aid.outline import compare, make_outline
from teachers_aid.reading.builder import DocumentBuilder
from tests.outline.documents import deck, markdown, prose, sections, shape

FRENCH = "Le personnel doit quitter les locaux par l'escalier et se rendre sur le parking. "


def titles(*headings):
    return [lesson.title for lesson in make_outline([markdown(sections(*headings))]).lessons]


@pytest.mark.parametrize(
    "headings",
    [
        ("1. Fire", "2. Pay"),
        ("1.0 Fire:", "2.0 Pay:"),
        ("I - Fire", "II - Pay"),
        ("• Fire", "➢ Pay"),
        ("A) Fire", "B) Pay."),
        ("Chapter One: Fire", "IV. Appendix A – Pay"),
        ("Capítulo 1. Fire", "§ 2 Pay"),
        ("第一章 Fire", "二、Pay"),
    ],
)
def test_titles_lose_their_numbers(headings):
    assert titles("# III. Floods", *(f"# {each}" for each in headings))[1:] == ["Fire", "Pay"]


@pytest.mark.parametrize("heading", ["30 Days to Appeal", "E. coli", "A Fair Hearing", "Week 3"])
def test_what_only_starts_like_a_number_stays(heading):
    assert titles(f"# {heading}", "# Pay") == [heading, "Pay"]


def test_modules_of_one_name_are_told_apart_by_what_differs_in_their_volumes():
    text = sections(
        *(
            (f"{marks} {name}", prose(f"{volume}{number}") if marks != "#" else "")
            for volume in ("North", "South")
            for number, (marks, name) in enumerate(
                [("#", f"Site Rules {volume}")]
                + [("###", f"Rule {n}") if n % 15 else ("##", f"Scope{'!' * n}") for n in range(30)]
            )
        )
    )

    assert list(shape(make_outline([markdown(text)])))[::2] == ["Scope", "Scope (South)"]


def test_a_french_course_gets_no_english_word():
    text = f"# Livret\n\n{FRENCH * 4}\n\n## Feu\n\n{FRENCH * 100}\n\n## Paie\n\n{FRENCH * 4}"

    assert shape(make_outline([markdown(text)])) == {
        "Livret": ["Livret", "Feu (1)", "Feu (2)", "Paie"]
    }


def test_a_heading_with_no_text_never_ends_a_lesson():
    outline = make_outline([markdown(sections("# Fire", ("# Money", ""), "# Pay", ("# End", "")))])

    assert outline.body(outline.lessons[0]) == prose("Fire")
    assert outline.body(outline.lessons[1]) == f"## Money\n\n## Pay\n\n{prose('Pay')}"
    assert [item.text for item in outline.skipped()] == ["End"]


def test_a_label_over_a_name_titles_no_lesson():
    assert titles(("# Instructor:", "Jo Li"), "# Fire", "# Pay") == ["Fire", "Pay"]


def test_many_short_terms_are_one_lesson_under_their_heading():
    terms = [(f"## Term number {n} of the list", "A few words.") for n in range(20)]

    assert titles("# Fire", ("# Glossary", ""), *terms) == ["Fire", "Glossary"]


@pytest.mark.parametrize(
    ("stated", "opening", "margins", "title"),
    [
        ("Fire", "Staff handbook\n\nMay 2026", [], "Fire: Staff handbook"),
        ("Fire", "Dana Whitlock\n\nMay 2026", [], "Fire"),
        (
            "Standard Operating Procedure",
            "Fume hoods",
            [],
            "Standard Operating Procedure: Fume hoods",
        ),
        ("", "| Title: | Fume hoods | No: | 14 |\n|-|-|-|-|", [], "Fume hoods"),
        ("", "", ["Acme Ltd", "Working at height", "Page 1 of 8"], "Working at height"),
        ("", "", ["Confidential – do not copy"], "L05 Data Quality"),
    ],
)
def test_the_course_is_named_as_the_first_page_names_it(stated, opening, margins, title):
    header = DocumentBuilder("header")
    for line in margins:
        header.add(line, "margin")
    document = markdown(f"{opening}\n\n{sections('# Doors', '# Pay')}", "L05_DataQuality.md")
    document = replace(document, title=stated, sections=header.build().sections + document.sections)

    assert make_outline([document]).title == title


def test_slides_with_one_title_or_none_are_one_lesson_with_no_sub_headings():
    slides = deck(
        ("Induction",),
        ("Safety",),
        ("Slide 3", prose("a")),
        ("Safety: Fire (1/2)", prose("b")),
        ("Safety: Fire (2/2)", prose("c")),
        ("Slide 6", prose("d")),
    )

    outline = make_outline([slides])

    assert shape(outline) == {"Safety": ["Safety", "Fire"]}
    assert outline.body(outline.lessons[1]) == "\n".join(f"- {prose(seed)}" for seed in "bcd")


def test_a_slide_that_gains_a_title_of_its_own_shows_it():
    outline = make_outline([deck(("Fire", prose("a")), ("Fire", prose("b")))])

    new = compare(outline, deck(("Fire", prose("a")), ("Drills", prose("b"))), "talk.pptx").outline

    assert new.body(new.lessons[0]) == f"- {prose('a')}\n\n## Drills\n\n- {prose('b')}"

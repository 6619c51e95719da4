import pytest

from teachers_aid.outline import make_outline
from teachers_aid.reading.builder import DocumentBuilder
from tests.outline.documents import (
    assert_no_heading_is_lost,
    assert_sound,
    deck,
    key_of,
    markdown,
    paragraphs,
    prose,
    sections,
    sentence,
    shape,
)

FIRE = (
    "When the fire alarm sounds, leave the building by the nearest stairs and walk to the "
    "assembly point in the car park. Never use the lift. Wardens sweep each floor, close the "
    "doors and take the register outside. Drills are held twice a year, without warning."
)
LEAVE = (
    "Staff have twenty-five days of annual leave, which they book through the holiday calendar "
    "at least two weeks ahead. Up to five unused days carry over into January. A manager may "
    "refuse a holiday request when the team would be short during the audit season."
)
HANDBOOK = sections(
    ("# Handbook", ""),
    ("## Safety", ""),
    ("### Fire", FIRE),
    "### Floods",
    ("## People", ""),
    ("### Holidays", LEAVE),
    "### Pay",
)


def outline_of(text, name="handbook.md"):
    outline = make_outline([markdown(text, name)])
    assert_sound(outline)
    assert_no_heading_is_lost(outline)
    return outline


def test_a_single_top_heading_names_the_course_and_those_under_it_the_modules():
    outline = outline_of(HANDBOOK)

    assert outline.title == "Handbook"
    assert shape(outline) == {"Safety": ["Fire", "Floods"], "People": ["Holidays", "Pay"]}
    assert [module.key for module in outline.modules] == ["m1", "m2"]
    assert [lesson.key for lesson in outline.lessons] == ["l1", "l2", "l3", "l4"]
    assert outline.body(outline.lesson("l1")) == FIRE
    assert outline.skipped() == []


def test_a_flat_file_is_one_module_named_after_the_file():
    outline = outline_of(sections("## Fire", "## Floods"), "site_safety-2026.md")

    assert shape(outline) == {"Site safety 2026": ["Fire", "Floods"]}


def test_a_long_flat_file_gets_modules_of_even_size():
    outline = outline_of(sections(*(f"## Rule {number}" for number in range(30))))

    assert [len(module.lessons) for module in outline.modules] == [10, 10, 10]


def test_volumes_give_way_to_their_chapters():
    volumes = [
        heading
        for volume in "AB"
        for heading in [(f"# Volume {volume}", "")]
        + [f"{'##' if n % 10 == 0 else '###'} Topic {volume}{n}" for n in range(30)]
    ]

    outline = outline_of(sections(*volumes))

    assert list(shape(outline))[2:4] == ["Topic A20", "Topic B0"]


def test_heading_numbers_correct_wrong_heading_levels():
    outline = outline_of(sections("## 1 Safety", "## 1.1 Fire", "## 2 People", "#### 2.1 Pay"))

    assert shape(outline) == {"Safety": ["Safety", "Fire"], "People": ["People", "Pay"]}


def test_a_tiny_section_joins_its_neighbour_under_its_own_heading():
    outline = outline_of(sections(("## Fire", FIRE), ("## Lifts", "Avoid them."), "## Floods"))

    assert [lesson.title for lesson in outline.lessons] == ["Fire", "Floods"]
    assert outline.body(outline.lessons[0]) == f"{FIRE}\n\n## Lifts\n\nAvoid them."


def test_many_tiny_sections_make_lessons_of_a_useful_size():
    outline = outline_of(sections(*((f"## Term {n}", sentence(n)) for n in range(200))))

    assert all(1000 < len(outline.body(lesson)) < 2000 for lesson in outline.lessons[:-1])
    assert outline.lessons[0].title.startswith("Term 0 · Term 1")


def test_a_heading_with_only_subsections_lends_its_words_to_the_first():
    text = sections(("# Handbook", ""), "## Pay", ("### History", ""), "#### 2020", "#### 2021")

    assert shape(outline_of(text)) == {"Pay": ["Pay", "History: 2020", "2021"]}


def test_a_huge_section_is_split_evenly_between_passages():
    text = paragraphs("long", 40)

    outline = outline_of(sections(("## Rules", text), "## Other", "## More"))

    *parts, _, _ = outline.lessons
    assert [part.title for part in parts] == [f"Rules (part {n})" for n in (1, 2, 3)]
    assert all(4500 < len(outline.body(part)) <= 6000 for part in parts)
    assert "\n\n".join(outline.body(part) for part in parts) == text


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (prose("one", 20_000), "."),
        ("火事のときは階段を使います。" * 1500, "。"),
        ("word " * 4000, "d"),
    ],
    ids=["sentences", "Japanese", "no punctuation"],
)
def test_a_huge_passage_is_split_at_its_best_breaks(text, ending):
    outline = outline_of(text)

    bodies = [outline.body(lesson) for lesson in outline.lessons]
    assert len(bodies) == 4
    assert all(len(body) <= 6000 and body.endswith(ending) for body in bodies)


def test_each_part_of_a_split_table_has_the_header():
    rows = "\n".join(f"| {number} | {sentence(number)} |" for number in range(250))

    outline = outline_of(f"# Rates\n\n| Code | Meaning |\n|---|---|\n{rows}")

    assert len(outline.lessons) == 3
    assert all(outline.body(x).startswith("| Code | Meaning |\n|") for x in outline.lessons)


def test_each_part_of_a_split_code_block_is_fenced():
    outline = outline_of("# Script\n\n```python\n" + "total = total + 1\n" * 500 + "```")

    bodies = [outline.body(lesson) for lesson in outline.lessons]
    assert len(bodies) == 2
    assert all(body.startswith("```python\ntotal") and body.endswith("1\n```") for body in bodies)


def test_a_file_without_headings_is_cut_at_its_captions_and_titled_by_them():
    text = "\n\n".join(f"**{word}**\n\n{paragraphs(word, 11)}" for word in ("Fire", "Pay", "Leave"))

    assert shape(outline_of(text)) == {"Handbook": ["Fire", "Pay", "Leave"]}


def test_lessons_of_one_heading_are_told_apart_by_their_parents():
    text = sections(
        ("# Handbook", ""),
        "## Safety",
        *("### Fire", "#### Duties", "### Floods", ("#### Duties", prose("other"))),
    )

    assert shape(outline_of(text))["Safety"][2:] == ["Duties", "Floods", "Duties (Floods)"]


def test_a_heading_too_long_for_a_title_stays_whole_in_the_body():
    heading = prose("heading", 300)

    outline = outline_of(sections(f"## {heading}", "## Pay"))

    assert len(outline.lessons[0].title) <= 100
    assert outline.body(outline.lessons[0]).startswith(f"## {heading}\n\n")


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("Contents", "- Fire\n- Floods and storms\n- Holidays and other leave\n- Pay", False),
        ("Find your way", "\n\n".join(f"{sentence(n)} ...... {n}" for n in range(9)), False),
        ("7 References", "\n\n".join(f"Lee, A. (201{n}). {sentence(n)}" for n in range(9)), False),
        ("References", LEAVE, True),
        ("Contents", FIRE, True),
    ],
)
def test_contents_pages_and_reference_lists_get_no_questions(heading, text, expected):
    outline = outline_of(sections("## Fire", (f"## {heading}", text)))

    assert [lesson.gets_questions for lesson in outline.lessons] == [True, expected]


def test_text_too_thin_to_ask_about_gets_no_questions():
    assert not outline_of("# Notes\n\nTo follow.").lessons[0].gets_questions


def test_page_headers_are_skipped_with_a_reason():
    builder = DocumentBuilder("handbook.pdf")
    builder.move_to(page=3)
    builder.add("Internal use only", "margin")
    builder.add(FIRE)

    outline = make_outline([builder.build()])

    [skipped] = outline.skipped()
    assert outline.body(outline.lessons[0]) == FIRE
    assert (skipped.source, str(skipped.location)) == ("handbook.pdf", "page 3")
    assert "header or footer" in skipped.reason


def test_coverage_says_where_each_section_went():
    outline = outline_of(HANDBOOK)
    outline.remove("l3")

    uses = {use.heading: use for use in outline.coverage()}

    assert (uses["Fire"].lessons, uses["Fire"].characters) == (("l1",), len(FIRE))
    assert (uses["Holidays"].lessons, uses["Holidays"].left_out) == ((), ("l3",))
    assert [item.text for item in outline.skipped()] == [LEAVE]


@pytest.mark.parametrize("documents", [[], [DocumentBuilder("empty.md").build()]])
def test_no_text_makes_no_lessons(documents):
    assert make_outline(documents).modules == ()


def test_a_decks_dividers_become_modules_and_continued_slides_one_lesson():
    slides = deck(
        ("Induction",),
        ("Safety",),
        ("Fire", FIRE),
        ("Fire (cont.)", prose("more")),
        ("People",),
        ("Holidays", LEAVE),
        ("Questions?",),
    )

    outline = make_outline([slides])

    assert outline.title == "Induction"
    assert shape(outline) == {"Safety": ["Fire"], "People": ["Holidays"]}
    assert_no_heading_is_lost(outline)


def test_untitled_slides_name_neither_the_course_nor_a_lesson():
    outline = make_outline(
        [deck(("Slide 1",), ("Slide 2", "Fire drills", FIRE), ("Slide 3", LEAVE))]
    )

    assert shape(outline) == {"Talk": ["Fire drills"]}


def test_slides_join_the_lesson_that_they_match_or_else_form_their_own():
    slides = deck(
        ("Induction",),
        ("Alarm!", "Take the stairs, never the lift", "Assembly point: car park"),
        ("Pay", "Monthly"),
        ("Parking bicycles", "Racks are behind the canteen", "Bring your own padlock"),
    )

    outline = make_outline([slides, markdown(HANDBOOK)])

    assert outline.title == "Handbook"
    assert outline.body(outline.lesson("l1")).startswith(f"{FIRE}\n\n## Alarm!\n\n- Take")
    assert outline.passages(outline.lesson(key_of(outline, "Pay")))[-1][0] == "talk.pptx"
    assert shape(outline)["Induction"] == ["Parking bicycles"]
    assert_sound(outline)


def test_a_deck_whose_slides_all_match_leaves_no_module_of_its_own():
    outline = make_outline([markdown(HANDBOOK), deck(("Induction",), ("Pay", "Monthly"))])

    assert list(shape(outline)) == ["Safety", "People"]
    assert outline.body(outline.lessons[-1]).endswith("## Pay\n\n- Monthly")


def test_two_files_of_one_name_are_told_apart():
    outline = make_outline([markdown(FIRE, "notes.md"), markdown(LEAVE, "notes.md")])

    assert [outline.passages(x)[0][0] for x in outline.lessons] == ["notes.md", "notes (2).md"]
    assert len(shape(outline)) == 2


@pytest.mark.parametrize(
    ("question", "module"),
    [
        ("Where is the assembly point during a fire drill?", "Safety"),
        ("How many unused days of leave can be carried over?", "People"),
        ("What is the capital of France?", None),
        ("", None),
    ],
)
def test_a_question_is_matched_to_the_module_that_it_is_about(question, module):
    found = outline_of(HANDBOOK).match_module(question)

    assert (found and found.title) == module


def test_a_question_that_fits_two_modules_matches_neither():
    outline = outline_of(HANDBOOK.replace(LEAVE, FIRE))

    assert outline.match_module("Where is the assembly point?") is None

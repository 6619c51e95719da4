import pytest

from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import LessonChange, compare, make_outline
from teachers_aid.reading.builder import DocumentBuilder
from tests.outline.documents import (
    assert_sound,
    deck,
    markdown,
    paragraphs,
    prose,
    sections,
    sentence,
    shape,
    touched,
)

RULE = "Report a fire within 1 hour."
TOP, SAFETY, PEOPLE = ("# Handbook", ""), ("## Safety", ""), ("## People", "")
FIRE = ("### Fire", f"{RULE} Then wait.\n\n{prose('Fire')}")
FLOODS, STORMS, LEAVE, PAY = "### Floods", "### Storms", "### Leave", "### Pay"
HANDBOOK = sections(TOP, SAFETY, FIRE, FLOODS, STORMS, PEOPLE, LEAVE, PAY)


@pytest.fixture
def outline():
    return make_outline([markdown(HANDBOOK)])


def revise(outline, text, name="handbook.md"):
    revision = compare(outline, markdown(text, name), outline.documents[0].name)
    assert_sound(revision.outline)
    return revision


def between(old, new, name="handbook.md"):
    old, new = (HANDBOOK.replace(RULE, text) for text in (old, new))
    return revise(make_outline([markdown(old)]), new, name)


def changes(revision):
    return [change for change in revision.changes if not change.is_empty]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Leave at once. Do not run.", "Leave at\nonce.   Do not run."),
        ("Leave at once. Do not run.", "Leave at once.\n\nDo not run."),
        ("Do not run.", "Do **not** _run_."),
        ('It\'s "safe" -- go...', "It’s “safe” — go…"),
        ("1. Leave.\n2. Wait.\n\n", "- Leave.\n- Wait.\n\n"),
        ("1. Leave.\n2. Wait.\n\n", "5) Leave.\n6) Wait.\n\n"),
        ("(a) Leave.", "(b) Leave."),
        ("Health &amp; safety.", "Health & safety."),
        ("階段を使います。", "階段を\n使います。"),
    ],
)
def test_layout_and_typography_are_no_change(old, new):
    assert between(old, new).is_empty


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Wait 1.5 hours.", "Wait 15 hours."),
        ("2.5 Litres are enough.", "3.5 Litres are enough."),
        ("Keep it at -5 degrees.", "Keep it at 5 degrees."),
        ("Keep it < 5.", "Keep it > 5."),
        ("It costs $5.", "It costs €5."),
        ("It is 2*3.", "It is 23."),
        ("You may go.", "You MAY go."),
        ("Write to a@example.org.", "Write to b@example.org."),
        ("| a | b |\n|-|-|\n| 1 | 15 |\n\n", "| a | b |\n|-|-|\n| 11 | 5 |\n\n"),
    ],
)
def test_a_small_change_of_meaning_is_a_change(old, new):
    assert touched(between(old, new)) == {"l1": "changed"}


@pytest.mark.parametrize("link", ["[the form]({})", "{}", "<{}>"])
def test_a_new_address_is_only_a_change_of_links(link):
    old, new = "https://example.org/a_/x?y=1", "https://example.org/b"

    revision = between(f"Use {link.format(old)}.", f"Use {link.format(new)}.")

    assert changes(revision) == [LessonChange("l1", "links", links={old: new})]
    assert revision.follow("l1", "Then wait.").lesson_key == "l1"


def test_a_lost_link_counts_unless_the_format_changed():
    old, new = "Use [the form](https://example.org).", "Use the form."

    assert touched(between(old, new)) == {"l1": "links"}
    assert between(old, new, "handbook.markdown").is_empty


@pytest.mark.parametrize("rest", [[], ["Fire", "Pay"]])
def test_a_title_line_in_one_format_is_the_top_heading_of_another(rest):
    builder = DocumentBuilder("handbook.docx")
    builder.title = "Handbook"
    builder.add("**Handbook**")
    builder.add(prose("Handbook"))
    for heading in rest:
        builder.heading(heading, 1)
        builder.add(prose(heading))
    word, text = builder.build(), markdown(sections("# Handbook", *(f"## {h}" for h in rest)))

    assert compare(make_outline([text]), word, text.name).is_empty
    assert compare(make_outline([word]), text, word.name).is_empty


def test_the_same_words_in_a_format_without_headings_are_no_change(outline):
    builder = DocumentBuilder("handbook.pdf")
    for line in HANDBOOK.split("\n\n"):
        builder.add(line.lstrip("# "))

    revision = compare(outline, builder.build(), "handbook.md")

    assert revision.is_empty
    assert revision.source == "handbook.md"


def test_renumbered_headings_are_no_change():
    outline = make_outline([markdown(sections(*((f"## {n} T{n}", prose(n)) for n in (1, 2))))])
    renumbered = [(f"## {n + 1}. T{n}", prose(n)) for n in (0, 1, 2)]

    assert touched(revise(outline, sections(*renumbered))) == {"l3": "added"}


def test_a_quantity_that_opens_a_heading_is_not_its_number():
    text = HANDBOOK.replace("### Pay", "### 30 Days to Appeal")

    revision = revise(make_outline([markdown(text)]), text.replace("30 Days", "60 Days"))

    assert changes(revision) == [LessonChange("l5", "same", renamed=True)]


def test_new_and_dropped_sections_add_and_remove_lessons(outline):
    revision = revise(outline, sections(TOP, SAFETY, FIRE, "### Gas", STORMS, PEOPLE, LEAVE, PAY))

    assert touched(revision) == {"l6": "added", "l2": "removed"}
    assert shape(revision.outline)["Safety"] == ["Fire", "Gas", "Storms"]


def test_new_and_dropped_chapters_add_and_remove_modules(outline):
    revision = revise(outline, sections(TOP, ("## Money", ""), "### Tax", PEOPLE, LEAVE, PAY))

    assert (revision.added_modules, revision.removed_modules) == (["m3"], ["m1"])
    assert list(shape(revision.outline)) == ["Money", "People"]


def test_a_key_is_never_used_twice(outline):
    shorter = revise(outline, sections(TOP, SAFETY, FIRE, FLOODS, STORMS, PEOPLE, LEAVE)).outline

    assert touched(revise(shorter, HANDBOOK)) == {"l6": "added"}


@pytest.mark.parametrize(
    ("order", "moved"),
    [
        ((SAFETY, FLOODS, STORMS, FIRE, PEOPLE, LEAVE, PAY), "l1"),
        ((SAFETY, STORMS, FIRE, FLOODS, PEOPLE, LEAVE, PAY), "l3"),
        ((SAFETY, FIRE, STORMS, PEOPLE, LEAVE, FLOODS, PAY), "l2"),
    ],
)
def test_only_the_section_that_moved_is_marked_so(outline, order, moved):
    text = sections(TOP, *order)

    revision = revise(outline, text)

    assert changes(revision) == [LessonChange(moved, "same", moved=True)]
    assert shape(revision.outline) == shape(make_outline([markdown(text)]))


def test_a_moved_chapter_moves_its_module_and_no_lesson(outline):
    revision = revise(outline, sections(TOP, PEOPLE, LEAVE, PAY, SAFETY, FIRE, FLOODS, STORMS))

    assert list(shape(revision.outline)) == ["People", "Safety"]
    assert (len(revision.moved_modules), changes(revision)) == (1, [])
    assert not revision.is_empty


def test_renamed_headings_rename_the_course_module_and_lesson(outline):
    text = HANDBOOK.replace("Handbook", "Guide").replace("Safety", "Risks").replace("Pay", "Wages")

    revision = revise(outline, text)

    assert (revision.course_renamed, revision.renamed_modules) == (True, ["m1"])
    assert changes(revision) == [LessonChange("l5", "same", renamed=True)]
    assert list(shape(revision.outline).items())[1] == ("People", ["Leave", "Wages"])


def test_repeated_headings_are_matched_by_content():
    notes = [("## Note", prose(number)) for number in range(4)]
    edited = ("## Note", prose(2) + " More.")

    revision = revise(
        make_outline([markdown(sections(*notes))]), sections(notes[1], edited, notes[3])
    )

    assert touched(revision) == {"l1": "removed", "l3": "changed"}


def test_the_teachers_edits_hold(outline):
    outline.rename("l1", "Blazes")
    outline.rename("m2", "Staff")
    outline.merge("l5", "l4")
    outline.move("l3", to="m2", position=0)
    outline.move("m2", position=0)
    outline.remove("l2")
    floods = (FLOODS, prose("Floods") + " More.")
    text = sections(TOP, SAFETY, STORMS, ("### Fires", FIRE[1]), floods, PEOPLE, LEAVE, PAY)

    revision = revise(outline, text.replace("People", "Folk"))

    assert revision.is_empty
    assert shape(revision.outline) == {"Staff": ["Storms", "Leave"], "Safety": ["Blazes"]}


def test_a_new_section_of_a_removed_module_stays_out(outline):
    outline.remove("m2")

    revision = revise(outline, f"{HANDBOOK}\n\n{sections('### Pensions')}")

    assert revision.is_empty
    assert revision.outline.left_out[-1].title == "Pensions"


def test_a_tiny_new_section_joins_its_neighbour_unless_that_is_left_out(outline):
    text = f"{HANDBOOK}\n\n### Tips\n\nThey are shared."

    assert touched(revise(outline, text)) == {"l5": "changed"}
    outline.remove("l5")
    assert touched(revise(outline, text)) == {"l6": "added"}


def test_a_section_that_shrinks_or_grows_keeps_its_lesson(outline):
    assert touched(revise(outline, HANDBOOK.replace(prose("Floods"), "None."))) == {"l2": "changed"}


def test_a_lesson_that_grows_far_too_long_is_split(outline):
    revision = revise(outline, f"{HANDBOOK}\n\n{paragraphs('more', 24)}")

    assert touched(revision) == {"l5": "changed", "l6": "added"}
    assert shape(revision.outline)["People"] == ["Leave", "Pay", "Pay (part 2)"]


@pytest.mark.parametrize("joiner", [" ", "\n\n"], ids=["one passage", "many passages"])
@pytest.mark.parametrize("new", ["", "{} Another one.", "Now it is different."])
def test_boundaries_in_a_split_section_stay_put(joiner, new):
    text = joiner.join(sentence(number) for number in range(300))
    outline = make_outline([markdown(f"# Rules\n\n{text}")])
    body = outline.body(outline.lesson("l2"))

    for old in (body[:56], body[-56:]):
        revision = revise(outline, f"# Rules\n\n{text.replace(old, new.format(old))}")

        assert touched(revision) == {"l2": "changed"}


def test_a_split_section_with_its_paragraphs_joined_is_no_change():
    text = paragraphs("long", 40)

    assert revise(make_outline([markdown(text)]), text.replace("\n\n", " ")).is_empty


def test_only_the_replaced_file_is_compared():
    slides = [("Induction",), ("Pay", "Monthly")]
    outline = make_outline([markdown(HANDBOOK), deck(*slides)])

    revision = compare(outline, deck(*slides, ("Fire", "Run"), name="new.pptx"), "talk.pptx")

    assert touched(revision) == {"l1": "changed"}
    assert [document.name for document in revision.outline.documents] == ["handbook.md", "new.pptx"]
    assert revision.follow("l1", RULE).source == "handbook.md"
    assert revision.follow("l5", "Monthly").source == "new.pptx"


def test_an_unknown_source_is_refused(outline):
    with pytest.raises(TeachersAidError, match=r"'old\.md'.*'handbook\.md'"):
        compare(outline, markdown(HANDBOOK), "old.md")


def test_a_quote_is_followed_only_where_its_passage_is_unchanged(outline):
    revision = revise(outline, HANDBOOK.replace("Then wait.", "Then wait. Or go."), "v2.md")
    quote = sentence("Fire/2")

    key, source, passage, words = revision.follow("l1", quote)

    assert (key, source, passage.text, words) == ("l1", "v2.md", prose("Fire"), quote)
    assert revision.follow("l1", RULE) is None
    assert revision.follow("l1", "Words that were never there.") is None


def test_the_same_words_in_another_section_do_not_stand_in():
    text = sections(TOP, SAFETY, FIRE, (FLOODS, f"{RULE} Then wait.\n\n{prose('Floods')}"))

    revision = revise(make_outline([markdown(text)]), text.replace("1 hour", "30 minutes", 1))

    assert revision.follow("l1", RULE) is None
    assert revision.follow("l2", RULE).lesson_key == "l2"


def test_a_location_tells_apart_the_same_words_in_one_lesson():
    text = sections(TOP, SAFETY, FIRE, ("### Lifts", RULE))

    revision = revise(make_outline([markdown(text)]), text.replace("1 hour", "30 minutes", 1))

    assert revision.follow("l1", RULE) is None
    assert revision.follow("l1", RULE, "Handbook > Safety > Fire") is None
    assert revision.follow("l1", RULE, "Handbook > Safety > Lifts").passage.text == RULE


def test_a_quote_follows_its_passage_into_another_lesson(outline):
    passage = f"{RULE} Then wait."

    revision = revise(outline, f"{HANDBOOK.replace(passage, '')}\n\n{passage}")

    assert revision.follow("l1", RULE).lesson_key == "l5"


@pytest.mark.parametrize(
    ("new", "quote"),
    [
        (f"{RULE}\n\n", RULE),
        ("Report a fire within **1 hour**.", "Report a fire within **1 hour**."),
    ],
)
def test_a_followed_quote_is_spelt_as_the_new_version_spells_it(new, quote):
    followed = between(RULE, new).follow("l1", RULE)

    assert followed.quote == quote
    assert quote in followed.passage.text

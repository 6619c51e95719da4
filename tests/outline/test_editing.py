import json

import pytest

from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import Outline, compare, make_outline
from tests.outline.documents import markdown, paragraphs, prose, sections, shape

HANDBOOK = sections(
    *(("# Handbook", ""), ("## Safety", ""), "### Fire", "### Floods"),
    *(("## People", ""), "### Leave", "### Pay"),
)


@pytest.fixture
def outline():
    return make_outline([markdown(HANDBOOK)])


def test_the_course_a_module_and_a_lesson_can_be_renamed(outline):
    outline.rename("course", "Induction")
    outline.rename("m1", " Staying  safe\n")
    outline.rename("l1", "Fires")

    assert outline.title == "Induction"
    assert shape(outline)["Staying safe"] == ["Fires", "Floods"]


def test_a_merged_lesson_keeps_its_heading_in_the_body(outline):
    outline.merge("l3", "l1")

    assert shape(outline) == {"Safety": ["Fire", "Floods"], "People": ["Pay"]}
    assert outline.body(outline.lesson("l1")) == f"{prose('Fire')}\n\n## Leave\n\n{prose('Leave')}"


@pytest.mark.parametrize(("key", "into"), [("l1", "l2"), ("l2", "l1")])
@pytest.mark.parametrize("text", [paragraphs("a", 20), prose("a", 8000)], ids=["many", "one"])
def test_the_parts_of_a_split_section_merge_back_in_order(text, key, into):
    outline = make_outline([markdown(sections(("## Rules", text), "## Pay"))])

    outline.merge(key, into)

    assert outline.body(outline.lesson(into)) == text


def test_modules_merge(outline):
    outline.merge("m1", "m2")

    assert shape(outline) == {"People": ["Leave", "Pay", "Fire", "Floods"]}


def stored_and_loaded(outline):
    return Outline.from_dict(json.loads(json.dumps(outline.to_dict())), outline.documents)


def test_merges_are_undone_in_turn_after_storing(outline):
    before = outline.to_dict()
    for key, into in (("l2", "l1"), ("m2", "m1"), ("l3", "l1")):
        outline.merge(key, into)
    outline = stored_and_loaded(outline)

    assert outline.last_merged_into("l1") == "Leave"
    assert [outline.unmerge(key) for key in ("l1", "m1", "l1")] == ["l3", "m2", "l2"]
    assert outline.to_dict() == before
    with pytest.raises(TeachersAidError, match="no merge"):
        outline.unmerge("l1")


def test_undoing_a_merge_keeps_the_edits_since(outline):
    outline.merge("m2", "m1")
    outline.rename("l4", "Wages")
    outline.remove("l2")
    outline.unmerge("m1")

    assert shape(outline) == {"Safety": ["Fire"], "People": ["Leave", "Wages"]}


def test_a_lesson_split_at_a_heading_is_named_after_it_and_ends_the_merge(outline):
    outline.merge("l2", "l1")
    [point] = outline.split_points("l1")
    rest = outline.lesson(outline.split("l1", point))

    assert shape(outline)["Safety"] == ["Fire", "Floods"]
    assert [outline.body(each) for each in (outline.lesson("l1"), rest)] == [
        prose("Fire"),
        prose("Floods"),
    ]
    assert outline.last_merged_into("l1") is None


def test_a_split_between_paragraphs_loses_no_text_and_holds_in_the_next_version():
    text = paragraphs("a", 4)
    document = markdown(sections(("## Rules", text), "## Pay"))
    outline = make_outline([document])
    outline.split("l1", outline.split_points("l1")[1])

    assert [lesson.title for lesson in outline.lessons] == ["Rules", "Rules (2)", "Pay"]
    assert "\n\n".join(map(outline.body, outline.lessons[:2])) == text
    assert compare(outline, document, document.name).outline.lessons == outline.lessons
    for at in (0, 1, 99, -1):
        with pytest.raises(TeachersAidError, match="cannot be split there"):
            outline.split("l1", at)


def test_lessons_and_modules_move(outline):
    outline.move("l1", to="m2", position=1)
    outline.move("l4", position=0)
    outline.move("m1")

    assert list(shape(outline).items()) == [
        ("People", ["Pay", "Leave", "Fire"]),
        ("Safety", ["Floods"]),
    ]
    assert outline.module_of("l1").key == "m2"


def test_a_lesson_moved_beside_its_namesake_gets_a_title_of_its_own(outline):
    outline.rename("l1", "Pay")
    outline.move("l1", to="m2")

    assert shape(outline)["People"] == ["Leave", "Pay", "Pay (Safety)"]


@pytest.mark.parametrize(("key", "left_out"), [("l1", ["l1"]), ("m1", ["l1", "l2"])])
def test_what_was_removed_is_restored_to_its_place(outline, key, left_out):
    before = outline.to_dict()

    outline.remove(key)
    assert [lesson.key for lesson in outline.left_out] == left_out
    assert len(outline.lessons) == 4 - len(left_out)
    outline.restore(key)

    assert outline.to_dict() == before


def test_questions_are_not_matched_to_what_was_left_out(outline):
    assert outline.match_module(prose("Fire")).key == "m1"

    outline.remove("m1")

    assert outline.match_module(prose("Fire")) is None


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("rename", ("l9", "New"), "no lesson 'l9'"),
        ("rename", ("l1", " "), "cannot be empty"),
        ("rename", ("l1", "floods"), "already has a lesson"),
        ("remove", ("m9",), "no module 'm9'"),
        ("merge", ("l1", "l1"), "into itself"),
        ("merge", ("l1", "m2"), "merges into a lesson"),
        ("merge", ("l1", "l4"), "left out"),
        ("move", ("l1", "m9"), "no module 'm9'"),
        ("move", ("l1", "m2", -1), "counts from 0"),
        ("move", ("m1", "m2"), "into a module"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(outline, method, arguments, message):
    outline.remove("l4")
    before = outline.to_dict()

    with pytest.raises(TeachersAidError, match=message):
        getattr(outline, method)(*arguments)

    assert outline.to_dict() == before


def test_a_stored_outline_is_refused_with_other_documents(outline):
    with pytest.raises(TeachersAidError, match="other files"):
        Outline.from_dict(outline.to_dict(), [markdown(HANDBOOK + " More.")])


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 99}, "format"), ({"modules": [{}]}, "damaged")]
)
def test_a_stored_outline_that_cannot_be_read_is_refused(outline, change, message):
    with pytest.raises(TeachersAidError, match=message):
        Outline.from_dict(outline.to_dict() | change, outline.documents)

"""A row that is proposed at a position gets it, and the reviewer sees its siblings move."""

import pytest

from tests.hosts.school import models as school
from tests.hosts.syllabus import models as syllabus
from tests.test_hosts.shapes import ACADEMY, SCHOOL, SYLLABUS, rows
from tests.test_hosts.site import SHORT, only

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["module", "lesson"], ids=["ties allowed", "unique positions"])
def shelf(request, site):
    """An entity, and the container of its rows A, B, C and, after a gap, E."""
    course = school.Course.objects.create(is_published=False)
    outer = {"course_id": course.pk}
    if request.param == "lesson":
        outer = {"module_id": course.modules.create().pk}
    for title, order in zip("ABCE", (1, 2, 3, 5), strict=True):
        site.rows(request.param).create(title=title, order=order, **outer)
    return request.param, outer


def listed(site, entity):
    return " ".join(f"{row.title}{row.order}" for row in site.rows(entity).order_by("order", "pk"))


@only(SCHOOL)
def test_siblings_move_as_far_as_the_first_gap_and_an_undo_moves_them_back(site, shelf):
    entity, outer = shelf

    site.record(f"propose_{entity}", title="N", order=2, **outer)

    *moves, _ = site.plan.operations
    assert [move.description for move in moves] == [f"Update {entity} “{t}”: order" for t in "CB"]
    assert {move.reason for move in moves} == {f"Makes room for the {entity} at position 2."}
    proposal = site.review()
    assert listed(site, entity) == "A1 N2 B3 C4 E5"
    site.undo(proposal)
    assert listed(site, entity) == "A1 B2 C3 E5"


@only(SCHOOL)
@pytest.mark.parametrize(
    ("title", "to", "expected"),
    [("C", 1, "C1 A2 B3 E5"), ("A", 3, "B1 C2 A3 E5"), ("B", 2, "A1 B2 C3 E5")],
)
def test_a_row_moves_among_its_siblings(site, shelf, title, to, expected):
    entity, _ = shelf
    row = site.rows(entity).get(title=title)

    site.record("propose_update", entity=entity, id=row.pk, attributes={"order": to})
    site.review()

    assert listed(site, entity) == expected


@only(SCHOOL)
def test_rows_of_the_same_plan_make_room_too(site, shelf):
    entity, outer = shelf

    site.record(f"propose_{entity}", title="Z", **outer)
    for title, order in (("N", 2), ("M", 2), ("Y", 8)):
        site.record(f"propose_{entity}", title=title, order=order, **outer)
    site.review()

    assert [row[0] for row in listed(site, entity).split()] == list("AMNBCEZY")
    assert site.rows(entity).values("order").distinct().count() == 8


@only(SCHOOL)
def test_a_refused_row_moves_nothing(site, shelf):
    entity, outer = shelf

    answer = site.run(f"propose_{entity}", title="N" * 200, order=1, **outer)

    assert (answer[:7], site.plan.operations) == ("Refused", [])


@only(SYLLABUS)
def test_a_quiz_in_the_same_table_makes_room_for_a_lesson(site):
    site.drafted(SHORT, questions=1)

    site.record(
        "propose_lesson", module_id=site.rows("module").get().pk, title="N", body="n", position=1
    )
    site.review()

    placed = list(rows(syllabus.Activity, "position").values_list("title", "position"))
    assert (placed[0], [at for _, at in placed]) == (("N", 1), [1, 2, 3])


@only(ACADEMY)
def test_links_make_room_and_keep_their_values(site):
    site.drafted(SHORT, questions=2)
    exam, links = (
        site.rows("test").get(),
        rows(site.rows("test").model.questions.through, "position"),
    )
    links.update(points=7)
    old = list(links.values_list("question", flat=True))
    site.record("propose_create", entity="question", ref="q", attributes={"stem": "N", "kind": 1})

    link = {"entity": "test", "id": str(exam.pk), "relation": "questions", "target": "$q"}
    site.record("propose_attach", **link, attributes={"position": 1})
    site.review()

    assert list(links.values_list("question", flat=True))[1:] == old
    assert list(links.values_list("position", "points")) == [(1, 1), (2, 7), (3, 7)]

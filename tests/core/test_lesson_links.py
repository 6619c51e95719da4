"""A link within the handbook leads to a lesson, or is plain text."""

import pytest

from teachers_aid import PlanApplier, TeachersAid
from teachers_aid.outline import Outline, make_outline
from teachers_aid.reading import Document
from teachers_aid.testing import ScriptedDriver
from teachers_aid.text.links import with_lesson_addresses
from tests.hosts.school.models import Course, Lesson
from tests.outline import documents
from tests.outline.documents import prose, sections
from tests.reading.ooxml_files import p, run, word
from tests.second_reader import model, shout
from tests.support import diligent, markdown

LINKS = "See [pay](#money), [the form](forms/leave.pdf) and [the law](https://example.org/law)."
HANDBOOK = sections(("# Fire", f"{LINKS} {prose('fire')}"), '# <a name="money"></a>Pay')
UNLINKED = "See pay, the form and [the law](https://example.org/law)."


def first_body(outline):
    return outline.body(outline.lessons[0]).splitlines()[0]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("[a](#21-sick-pay)", "[a](#lesson-l2)"),
        ("[a](#Sick-Pay)", "[a](#lesson-l2)"),
        ("[a](#money)", "[a](#lesson-l2)"),
        ("[a](#rates)", "[a](#lesson-l3)"),
        ("[a](trips.html)", "[a](#lesson-l4)"),
        ("[a](../trips.md#meals)", "[a](#lesson-l5)"),
        ("[**a**](#fire)", "**a**"),
        ("[a](#nowhere) [b](/forms/) [c](other.md#rates)", "a b c"),
        ("`a[i](x)` and [b](mailto:b@example.org)", "`a[i](x)` and [b](mailto:b@example.org)"),
    ],
)
def test_a_link_names_the_lesson_that_holds_its_target(link, expected):
    text = sections(
        ("# 1 Fire", f"{link}\n\n{prose('fire')}"),
        ('<a id="money"></a>\n\n# 2 Pay', ""),
        "## 2.1 Sick pay",
        ("## 2.2 Overtime", f'{prose("time")}\n\n<a name="rates"></a>Rates rise at night.'),
    )
    files = [documents.markdown(text), documents.markdown(sections("# Go", "# Meals"), "trips.md")]
    stored = [Document.from_dict(file.to_dict()) for file in files]

    assert first_body(Outline.from_dict(make_outline(files).to_dict(), stored)) == expected


def test_a_link_follows_the_teachers_edits():
    outline = make_outline([documents.markdown(HANDBOOK)])
    assert "[pay](#lesson-l2)" in first_body(outline)

    outline.remove("l2")

    assert first_body(outline).startswith(UNLINKED)


def test_a_link_in_word_goes_to_its_bookmark():
    link = f'<w:hyperlink w:anchor="_Pay">{run("pay")}</w:hyperlink>'
    target = '<w:bookmarkStart w:id="1" w:name="_Pay"/>' + run("Money")
    body = p("Fire", style="Heading1") + p(link) + p(prose("a")) + p(target, style="Heading1")

    assert first_body(make_outline([word(body + p(prose("b")))])) == "[pay](#lesson-l2)"


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("[a](#lesson-l1) [b](#lesson-l2)", "[a](/1/?x&y) b"),
        (
            '<a href="#lesson-l1">a</a> <a href="#lesson-l2" rel="x">b</a>',
            '<a href="/1/?x&amp;y">a</a> b',
        ),
        ("a (#lesson-l1), [b](#lesson-plans)", "a, [b](#lesson-plans)"),
    ],
    ids=["Markdown", "HTML", "plain text"],
)
def test_each_markup_gets_the_address_or_loses_the_link(stored, expected):
    assert with_lesson_addresses(stored, lambda key: "/1/?x&y" * (key == "l1")) == expected


@pytest.fixture
def addresses(monkeypatch):
    monkeypatch.setattr(Lesson, "get_absolute_url", lambda own: f"/l/{own.pk}/", raising=False)


def draft(scope, lessons="verbatim"):
    aid = TeachersAid(scope, ScriptedDriver(diligent, reads=False))
    return aid.draft(markdown(HANDBOOK), lessons=lessons, questions=0).plan


@pytest.mark.parametrize("lessons", ["verbatim", "rewritten"])
def test_applying_gives_a_link_its_lessons_address(scope, addresses, lessons):
    PlanApplier(scope).apply(draft(scope, lessons))

    fire, pay = Lesson.objects.order_by("pk")
    assert UNLINKED.replace("pay", f"[pay](/l/{pay.pk}/)") in fire.body


def test_a_site_with_no_addresses_is_proposed_plain_text(scope):
    bodies = [operation.attributes.get("body", "") for operation in draft(scope).operations]

    assert any(body.startswith(UNLINKED) for body in bodies)


def test_a_link_to_a_lesson_that_was_not_created_is_plain_text(scope, addresses):
    plan = draft(scope)
    plan.leave_out([plan.operations[-1].key])

    PlanApplier(scope).apply(plan)

    assert Lesson.objects.get().body.startswith(UNLINKED)


def test_a_revision_does_not_take_the_address_for_a_persons_edit(scope, addresses):
    PlanApplier(scope).apply(draft(scope))
    aid, course = TeachersAid(scope, ScriptedDriver([])), Course.objects.get().pk
    assert not aid.revise(markdown(HANDBOOK), course=course).has_proposals

    plan = aid.revise(markdown(HANDBOOK.replace("See", "Read")), course=course).plan
    PlanApplier(scope).apply(plan)

    assert [operation.flags for operation in plan.operations] == [[]]
    fire, pay = Lesson.objects.order_by("pk")
    assert fire.body.startswith(f"Read [pay](/l/{pay.pk}/), the form")


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_the_lessons_of_a_copy_link_to_each_other(scope, addresses, configure, markup):
    configure(lesson={"markup": {"body": markup}})
    course = PlanApplier(scope).apply(draft(scope))["course1"]
    aid = TeachersAid(scope, ScriptedDriver(model(shout)))

    PlanApplier(scope).apply(aid.adapt(course, "Louder.", copy=True).plan)

    _, old_pay, fire, pay = Lesson.objects.order_by("pk")
    assert (f"/l/{pay.pk}/" in fire.body, f"/l/{old_pay.pk}/" in fire.body) == (True, False)

import re
from pathlib import Path

import pytest
from wagtail.models import Locale, Page, Site

from teachers_aid import ChangePlan, Proposals, Scope, TeachersAid
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.catalog.inspect import suggest_settings
from teachers_aid.checks import check_settings, findings
from teachers_aid.course import CourseReader
from teachers_aid.errors import LiveContentError, PlanError
from teachers_aid.testing import ScriptedDriver, check_host
from tests.packages.pages.models import (
    CourseIndexPage,
    CoursePage,
    LessonPage,
    ModulePage,
    NotePage,
    Question,
)
from tests.support import HANDBOOK, diligent, markdown

RECIPE = {}
PAGE = (Path(__file__).parents[2] / "docs/hooks.md").read_text("utf-8")
exec(re.search(r"## Wagtail\n.*?```python\n(.*?)```", PAGE, re.S)[1], RECIPE)


class Editor:
    def __init__(self, user):
        self.scope = Scope.person(user)
        self.aid = TeachersAid(self.scope, ScriptedDriver(diligent, designs=False))
        self.proposals = Proposals(self.scope)

    def accept(self, proposal, allow_live=False):
        self.proposals.approve(proposal.id, proposal.digest)
        self.proposals.apply(proposal.id, allow_live)
        assert not any(Page.find_problems())
        return proposal

    def draft(self):
        plan = self.aid.draft([markdown()], lessons="verbatim", questions=1, workers=1).plan
        return self.accept(self.proposals.create(plan))

    def run(self, tool, **arguments):
        self.plan = ChangePlan()
        return next(t for t in self.aid.tools(self.plan) if t.name == tool).run(arguments)

    def update(self, lesson, allow_live=False, **values):
        self.run("propose_update", entity="lesson", id=lesson.pk, attributes=values)
        return self.accept(self.proposals.create(self.plan), allow_live)


@pytest.fixture
def editor(settings, admin_user):
    settings.TEACHERS_AID = RECIPE["TEACHERS_AID"]
    Locale.objects.create(language_code="en")
    home = Page.add_root(title="Root", slug="root").add_child(title="Home", slug="home")
    home.add_child(instance=CourseIndexPage(title="Courses", slug="courses"))
    Site.objects.create(hostname="testserver", root_page=home, is_default_site=True)
    return Editor(admin_user)


@pytest.fixture
def lesson(editor):
    editor.draft()
    return LessonPage.objects.get(title="The lathe")


def test_a_draft_is_a_sound_tree_of_hidden_pages_with_their_text(editor, lesson, client):
    course = CoursePage.objects.get()

    assert check_settings() == []
    assert lesson.url == "/courses/workshop-handbook/machines/the-lathe/"
    assert course.get_descendants().count() == 8
    assert not course.get_descendants(inclusive=True).live()
    assert Question.objects.count() == 4
    assert client.get(lesson.url).status_code == 404
    lesson.get_latest_revision().publish()
    assert "<p>Tie back long hair" in client.get(lesson.url).text


def test_the_editor_can_open_the_pages_and_add_the_next(editor, lesson, admin_client):
    add = f"/cms/pages/add/pages/lessonpage/{lesson.get_parent().pk}/"

    opened = admin_client.get(f"/cms/pages/{lesson.pk}/edit/")
    added = admin_client.post(add, {"title": "Next", "slug": "next", "body-count": "0"})

    assert "Tie back long hair" in opened.text
    assert added.status_code == 302
    assert lesson.get_siblings().last().title == "Next"


def test_a_second_course_of_that_name_gets_its_own_address(editor, lesson):
    editor.draft()

    assert len({course.url for course in CoursePage.objects.all()}) == 2


def test_a_course_is_read_in_the_order_of_the_tree(editor, lesson):
    lesson.move(lesson.get_parent(), "last-child")

    reader = CourseReader(ScopedRows(get_catalog(), editor.scope))
    lessons = list(reader.course(CoursePage.objects.get().pk).all_lessons())

    assert [each.title for each in lessons][:2] == ["The drill press", "The lathe"]
    assert lessons[1].body.startswith("Tie back long hair")


def test_an_update_is_the_latest_revision_keeps_other_blocks_and_can_be_undone(editor, lesson):
    lesson.body.append(("video", "https://example.org/lathe"))
    lesson.save()
    before = str(lesson.body)

    proposal = editor.update(lesson, body="**Stop** first.")

    shown = LessonPage.objects.get(pk=lesson.pk).get_latest_revision_as_object()
    assert [block.block_type for block in shown.body] == ["paragraph", "video"]
    assert "<strong>Stop</strong>" in str(shown.body)
    editor.accept(editor.proposals.undo(proposal.id))
    assert str(LessonPage.objects.get(pk=lesson.pk).body) == before


def test_text_between_other_blocks_is_not_run_together(editor, lesson):
    lesson.body.extend([("video", "https://example.org/lathe"), ("paragraph", "<p>More.</p>")])
    lesson.save()

    answer = editor.run("propose_update", entity="lesson", id=lesson.pk, attributes={"body": "New"})

    assert "spread between other blocks" in answer


def test_a_live_page_needs_a_confirmation_and_never_loses_an_editors_draft(editor, lesson):
    lesson.get_latest_revision().publish()
    with pytest.raises(LiveContentError):
        editor.update(lesson, title="Turning")
    editor.update(lesson, allow_live=True, title="Turning")
    LessonPage.objects.get(pk=lesson.pk).save_revision()

    with pytest.raises(PlanError, match="unpublished changes"):
        editor.update(lesson, allow_live=True, title="Facing")


def test_a_lesson_moves_to_another_module(editor, lesson):
    editor.update(lesson, module_id=ModulePage.objects.get(title="Emergencies").pk)

    assert LessonPage.objects.get(pk=lesson.pk).url.endswith("/emergencies/the-lathe/")


def test_an_undo_takes_the_whole_draft_out_of_the_tree(editor):
    editor.accept(editor.proposals.undo(editor.draft().id))

    assert (Page.objects.count(), Question.objects.count()) == (3, 0)


def test_a_deleted_module_comes_back_with_its_lessons_and_all_their_blocks(editor, lesson):
    lesson.body.append(("video", "https://example.org/lathe"))
    lesson.save()
    editor.run("propose_delete", entity="module", id=lesson.get_parent().pk)
    proposal = editor.accept(editor.proposals.create(editor.plan))
    assert LessonPage.objects.count() == 2

    editor.accept(editor.proposals.undo(proposal.id))

    back = LessonPage.objects.get(title="The lathe")
    assert (back.url, str(back.body)) == (lesson.url, str(lesson.body))
    assert Question.objects.count() == 4


def test_a_delete_lists_the_pages_below_and_spares_those_of_other_kinds(editor, lesson):
    module = lesson.get_parent()
    editor.run("propose_delete", entity="module", id=module.pk)
    taken = {each.label for each in editor.plan.operations[0].cascade}

    lesson.add_child(instance=NotePage(title="Note"))

    assert {"lesson “The lathe”", "lesson “The drill press”"} <= taken
    assert "not ours to change" in editor.run("propose_delete", entity="module", id=module.pk)


def test_a_new_edition_updates_its_page(editor, lesson):
    edition = markdown(HANDBOOK.replace("within 2 hours", "within 3 hours"))

    plan = editor.aid.revise(edition, CoursePage.objects.get().pk).plan
    editor.accept(editor.proposals.create(plan))

    assert "within 3 hours" in str(LessonPage.objects.get(pk=lesson.pk).body)
    assert LessonPage.objects.count() == 4


def test_owners_are_kept_apart_through_the_tree(editor, configure, make_user):
    configure(course={"owner": "owner"})

    check_host(editor.scope, Scope.person(make_user("bo")))


@pytest.mark.parametrize(
    ("key", "fix"), [("create", "create_page"), ("update", "update"), ("codecs", "encode_stream")]
)
def test_without_its_hooks_a_page_is_a_check_error(editor, configure, key, fix):
    configure(lesson={key: {} if key == "codecs" else None})

    [error] = check_settings()

    assert error.id == "teachers_aid.E009"
    assert f"teachers_aid.hooks.wagtail.{fix}" in error.hint


def test_what_inspect_suggests_works_as_it_is(editor, settings):
    pasted = {}
    exec(suggest_settings(["pages"], findings), pasted)
    settings.TEACHERS_AID = pasted["TEACHERS_AID"]

    editor.draft()

    assert check_settings() == []
    assert "<p>Tie back long hair" in str(LessonPage.objects.first().body)
    assert Question.objects.count() == 4


def test_the_start_form_finds_a_test_under_its_pages(editor, lesson, admin_client):
    words = {"find-test": "workshop machines"}
    home = admin_client.get("/aid/", words, headers={"Accept": "application/json"}).json()
    assert home["tests"]
    assert all(test["within"].startswith("Workshop handbook") for test in home["tests"])

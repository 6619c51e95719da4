"""Slugs, positions, lookups and defaults: the host's own code first, and ours for the rest."""

import pytest
from django.utils import timezone

from teachers_aid import ChangeOperation, PlanApplier
from teachers_aid.errors import PlanError
from tests.hosts.academy import models as academy
from tests.hosts.college import models as college
from tests.hosts.elearning import models as elearning
from tests.support import HANDBOOK, markdown, plan_of
from tests.test_hosts.shapes import (
    ACADEMY,
    COLLEGE,
    ELEARNING,
    PRIMER,
    QUIZZES,
    SPELLINGS,
    STUDIO,
    rows,
)
from tests.test_hosts.site import SHORT, both_databases, on, only

pytestmark = both_databases


def column(model, name):
    return list(rows(model).values_list(name, flat=True))


@only(COLLEGE)
def test_the_hosts_signals_and_save_fill_slugs_and_positions(site):
    for _ in range(2):
        site.drafted(HANDBOOK[: HANDBOOK.index("## Emergencies")], questions=0)

    assert column(college.Course, "slug")[0] == "c-workshop-handbook"
    assert column(college.Lecture, "position") == [10, 20, 10, 20]
    # The host's save() alone would give the second course's lectures the same slugs.
    assert column(college.Lecture, "slug")[::2] == ["the-lathe", "the-lathe-2"]
    assert college.ActivityLog.objects.count() == 2


@only(ELEARNING)
def test_a_field_that_numbers_its_rows_is_left_to_do_so(site):
    site.drafted()

    assert column(elearning.Module, "order") == [0, 1]
    assert column(elearning.Content, "order") == [0, 1, 0, 1]


@only(ELEARNING)
def test_a_required_lookup_is_guessed_and_flagged_unless_it_is_given(site):
    music = elearning.Subject.objects.get(title="Music")
    guessed, given = (
        site.aid.draft([markdown(SHORT)], values=values).plan.operations[0]
        for values in (None, {"course": {"subject": music.pk}})
    )

    assert [flag.message for flag in guessed.flags] == [
        "The subject “Workshop skills” is a guess. Check it."
    ]
    assert (given.attributes["subject_id"], given.flags) == (music.pk, [])
    assert given.attributes["overview"] == "Tie back long hair before you start the lathe."


@on({name: SPELLINGS[name] for name in ("the item is the lesson", "another database")})
def test_propose_lesson_makes_the_item_and_its_link(site):
    module = site.drafted(SHORT)["module1"]

    site.record("propose_lesson", module_id=module, title="Files", content="Use a handle.")
    site.review()

    assert site.host.lessons()[-1] == ("Files", "Use a handle.")


@only(ACADEMY)
def test_a_slug_need_only_be_unique_where_the_host_says_so(site):
    for each in (site, site, site.stranger()):
        each.record("propose_course", name="Safety")
        each.review()

    assert sorted(column(academy.Course, "slug")) == ["safety", "safety", "safety-2"]


@only(ACADEMY)
def test_links_are_numbered_and_html_is_made_from_the_source(site):
    site.drafted(lessons="verbatim")

    assert sorted(column(academy.ExamQuestion, "position")) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert '<a href="https://example.org/drill"' in site.host.lessons()[1][1]


@only(QUIZZES)
def test_a_section_that_gives_a_site_of_quizzes_nothing_is_not_called_used(site):
    asked, unasked = (site.aid.draft([markdown(SHORT)], questions=n).coverage for n in (1, 0))

    assert not asked.skipped
    assert "has no lessons" in unasked.skipped[-1].reason


@only(COLLEGE)
def test_a_slug_cannot_be_emptied(site):
    id = site.drafted(SHORT, questions=0)["lesson1"]

    assert "cannot be emptied" in site.run(
        "propose_update", entity="lesson", id=id, attributes={"slug": ""}
    )


@only(STUDIO)
def test_a_caseless_constraint_is_heard_when_proposed(site):
    site.drafted(SHORT, questions=0)
    site.record("propose_course", title="Safety", ref="a")

    for title in ("WORKSHOP HANDBOOK", "Safety"):
        assert "has the same title" in site.run("propose_course", title=title)


@only(PRIMER)
def test_a_title_that_must_be_unique_is_numbered(site):
    for _ in range(2):
        site.drafted(SHORT, questions=0)

    assert [book.caption for book in site.rows("course")] == [
        "Workshop handbook",
        "Workshop handbook (2)",
    ]


@only(QUIZZES.keys("test", defaults={"description": timezone.now, "pass_mark": lambda scope: 60}))
def test_a_default_may_be_a_function_with_or_without_the_scope(site):
    site.drafted(SHORT, questions=0)

    assert (site.root.pass_mark, site.root.description[:2]) == (60, "20")


@only(QUIZZES)
def test_the_hosts_own_refusal_fails_the_whole_plan_and_names_the_operation(site):
    plan = plan_of(
        *(ChangeOperation.create("test", {"title": "T", "pass_mark": n}) for n in (1, 101))
    )

    with pytest.raises(PlanError, match=r"Operation 2 \(create test\): 101 is above 100"):
        PlanApplier(site.scope).apply(plan)

    assert not site.rows("test").exists()

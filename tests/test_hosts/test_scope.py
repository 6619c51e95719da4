"""Owner and tenant limit every read, every foreign key value and every operation."""

import uuid

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F, Manager, Q, QuerySet

from teachers_aid import ChangeOperation, PlanApplier, Scope, TeachersAid
from teachers_aid.catalog import get_catalog
from teachers_aid.errors import NotFound, PlanError, Refusal, ScopeError
from tests.hosts.academy import models as academy
from tests.hosts.elearning import models as elearning
from tests.hosts.primer import models as primer
from tests.hosts.quizzes import models as quizzes
from tests.support import markdown, plan_of
from tests.test_hosts.shapes import (
    ACADEMY,
    ELEARNING,
    HOSTS,
    PRIMER,
    QUIZZES,
    WITH_COLLEAGUES,
    WITHOUT_CONTEXT,
    rows,
)
from tests.test_hosts.site import SHORT, Site, both_databases, on, only

pytestmark = both_databases

APART = {name: host for name, host in HOSTS.items() if host.keeps_apart} | WITHOUT_CONTEXT


def colleague_of(site):
    return Site(site.host, Scope.person(User.objects.create(username="bo"), site.scope.tenant))


def missing_id(row):
    return str(uuid.uuid4()) if isinstance(row.pk, uuid.UUID) else "987654"


def assert_shut_out(outsider, owner):
    for entity in (e for e in get_catalog() if not e.config.shared and owner.rows(e.name)):
        row = owner.rows(entity.name).first()
        assert outsider.read("catalog_overview")[entity.name]["count"] == 0
        assert outsider.read("catalog_search", entity=entity.name) == []
        change = {"attributes": {entity.label_column or "order": "1"}}
        for tool, more in (("catalog_get", {}), ("propose_update", change), ("propose_delete", {})):
            forbidden, missing = (
                outsider.run(tool, entity=entity.name, id=id, **more)
                for id in (str(row.pk), missing_id(row))
            )
            assert forbidden == missing
            assert forbidden.startswith("Refused: not_found")
    assert not outsider.plan.operations


@on(APART)
def test_anothers_rows_are_word_for_word_as_missing_ones(site):
    site.drafted(SHORT, questions=1)

    assert_shut_out(site.stranger(), site)


@only(WITH_COLLEAGUES)
def test_a_colleague_works_on_a_course_once_the_hosts_queryset_admits_them(site):
    site.drafted(SHORT, questions=1)
    colleague = colleague_of(site)
    assert_shut_out(colleague, site)

    site.root.editors.add(colleague.scope.user)
    option = site.rows("question_option").first()
    colleague.record(
        "propose_lesson", chapter=str(site.rows("module").get().pk), name="Mine", html="Hi"
    )
    colleague.record(
        "propose_update", entity="question_option", id=str(option.pk), attributes={"position": 9}
    )
    colleague.record(
        "propose_update", entity="course", id=str(site.root.pk), attributes={"name": "Ours"}
    )
    colleague.review()

    assert (site.root.name, site.root.author) == ("Ours", site.scope.user)
    assert site.host.lessons()[-1][0] == "Mine"
    assert site.rows("question_option").get(pk=option.pk).position == 9


@only(ACADEMY.keys("course", queryset="tests.hosts.academy.models.every_course"))
def test_no_queryset_reaches_into_another_tenant(site):
    site.drafted(SHORT, questions=1)

    assert_shut_out(site.stranger(), site)
    assert_shut_out(Site(site.host, Scope.system(site.stranger("cy").scope.tenant)), site)


def in_two_parts(scope):
    return quizzes.Quiz.objects.filter(author=scope.user).union(quizzes.Quiz.objects.filter(pk=0))


def of_another_model(scope):
    return quizzes.Category.objects.all()


@only(QUIZZES.keys("test", queryset=f"{__name__}.in_two_parts"))
def test_a_queryset_may_be_a_union(site):
    site.drafted(SHORT, questions=1)

    assert site.read("catalog_overview")["question_option"]["count"] == 4
    assert_shut_out(site.stranger(), site)


@only(QUIZZES.keys("test", queryset=f"{__name__}.of_another_model"))
def test_a_queryset_of_another_model_is_an_error(site):
    with pytest.raises(ImproperlyConfigured, match=r"return a QuerySet of quizzes\.Quiz"):
        site.run("catalog_overview")


@only(ACADEMY)
def test_a_scope_without_a_tenant_is_an_error_and_never_all_rows(site):
    for scope in (Scope.system(), Scope.person(site.scope.user)):
        with pytest.raises(ScopeError, match="has tenants"):
            TeachersAid(scope).tools(site.plan)
        with pytest.raises(ScopeError, match="has tenants"):
            PlanApplier(scope).apply(plan_of(ChangeOperation.create("course", {"name": "A"})))


@only(ACADEMY)
def test_every_new_row_gets_the_scopes_owner_and_tenant_and_no_other(site):
    other = site.stranger().scope
    site.drafted(SHORT, questions=1)

    for model in (*(entity.model for entity in get_catalog()), academy.ExamQuestion):
        assert {row.organisation for row in rows(model)} == {site.scope.tenant}
    assert site.root.author == site.scope.user
    for column, value in (("author_id", other.user.pk), ("organisation", str(other.tenant.pk))):
        assert "no argument" in site.run("propose_course", name="A", **{column: value})
        change = {"entity": "course", "id": str(site.root.pk), "attributes": {column: value}}
        assert "no field" in site.run("propose_update", **change)


@only(PRIMER)
def test_an_owner_is_needed_and_may_be_a_profile(site):
    course = plan_of(ChangeOperation.create("course", {"caption": "A"}))

    with pytest.raises(PlanError, match="needs an owner"):
        PlanApplier(Scope.system()).apply(course)
    with pytest.raises(PlanError, match="has no tutor record"):
        PlanApplier(colleague_of(site).scope).apply(course)
    PlanApplier(site.scope).apply(course)

    assert site.root.tutor.account == site.scope.user


@only(PRIMER)
def test_no_foreign_key_leads_to_anothers_row(site):
    theirs, mine = site.stranger().drafted(SHORT, questions=0), site.drafted(SHORT, questions=0)

    for column, ref in (("book_id", "course1"), ("see_also_id", "lesson1")):
        forbidden, missing = (
            site.run("propose_update", entity="lesson", id=mine["lesson1"], attributes={column: id})
            for id in (theirs[ref], 987654)
        )
        assert forbidden == missing
        assert "not_found" in forbidden
    assert "not_found" in site.run("propose_lesson", book=theirs["course1"], caption="A", prose="B")
    with pytest.raises(Refusal, match="There is no"):
        site.aid.draft([markdown()], into=theirs["course1"])
    with pytest.raises(Refusal, match="There is no"):
        site.aid.revise(markdown(), course=theirs["course1"])
    with pytest.raises(Refusal, match="There is no"):
        site.aid.import_questions(
            markdown("Question,Answer\nWhy?,So\n", "q.csv"), theirs["lesson1"]
        )


@only(ELEARNING)
def test_a_generic_key_leads_only_to_ones_own_items_of_the_listed_kinds(site):
    site.stranger().drafted(SHORT)
    theirs, mine = elearning.Text.objects.get(), site.drafted(SHORT)

    def show(item):
        values = {"module_id": mine["module1"], "item": item}
        return site.run("propose_create", entity="lesson", attributes=values)

    assert show(f"text:{theirs.pk}") == show("text:987654")
    assert "one of: text, video" in show(f"course:{mine['course1']}")
    assert show(f"text:{mine['lesson1-content']}").startswith("Recorded")


@only(ELEARNING)
def test_a_shared_lookup_is_read_by_all_and_changed_by_none(site):
    [subject] = site.read("catalog_search", entity="subject", query="music")

    site.record("propose_course", subject=subject["id"], title="Jazz", overview="Swing.")
    assert "shared list" in site.run("propose_delete", entity="subject", id=subject["id"])
    site.review()

    assert site.root.subject.title == "Music"


@only(QUIZZES)
def test_no_link_leads_to_anothers_row(site):
    theirs, mine = site.stranger().drafted(SHORT, questions=1), site.drafted(SHORT, questions=1)

    for tool in ("propose_attach", "propose_detach"):
        for question, quiz in ((mine, theirs), (theirs, mine), (theirs, theirs)):
            link = {"id": question["question1"], "relation": "quiz", "target": quiz["test1"]}
            assert "not_found" in site.run(tool, entity="question", **link)


@only(QUIZZES)
def test_a_question_that_anothers_quiz_shares_cannot_be_changed_even_by_its_options(site):
    theirs, mine = site.stranger().drafted(SHORT, questions=0), site.drafted(SHORT, questions=1)
    question = quizzes.MCQuestion.objects.get()
    question.quiz.add(theirs["test1"])
    option = question.answer_set.first().pk

    answers = [
        site.run("propose_update", entity="question", id=question.pk, attributes={"content": "?"}),
        site.run("propose_delete", entity="question", id=question.pk),
        site.run(
            "propose_update", entity="question_option", id=option, attributes={"content": "!"}
        ),
        site.run("propose_delete", entity="question_option", id=option),
        site.run(
            "propose_create",
            entity="question_option",
            attributes={"question": question.pk, "content": "!"},
        ),
    ]
    site.record(
        "propose_detach", entity="question", id=question.pk, relation="quiz", target=mine["test1"]
    )
    site.review()

    assert all("also used outside your scope" in answer for answer in answers), answers
    assert [quiz.pk for quiz in question.quiz.all()] == [theirs["test1"]]


@only(PRIMER)
def test_scope_is_checked_again_at_apply(site):
    made = site.drafted(SHORT, questions=0)
    site.record("propose_update", entity="lesson", id=made["lesson1"], attributes={"prose": "New"})
    primer.Book.objects.update(tutor=primer.Tutor.objects.get(account=site.stranger().scope.user))

    with pytest.raises(PlanError, match="There is no"):
        PlanApplier(site.scope).apply(site.plan)


@only(ACADEMY)
def test_a_stored_proposal_stays_in_its_tenant(site):
    site.record("propose_course", name="A")
    proposal, admin = site.proposals.create(site.plan), site.stranger()
    admin.scope.user.is_superuser = True

    with pytest.raises(NotFound):
        admin.proposals.approve(proposal.id, proposal.digest)


@only(PRIMER)
@pytest.mark.parametrize(
    "shown",
    [
        Q(published_at__isnull=False),
        ~Q(published_at=None),
        Q(published_at__lte="2030-01-01T00:00Z"),
    ],
)
def test_a_default_manager_may_hide_drafts_and_its_other_filters_hold(site, monkeypatch, shown):
    class Published(Manager):
        def get_queryset(self):
            return QuerySet(primer.Book).filter(shown).exclude(caption="In the bin")

    monkeypatch.setattr(primer.Book._meta, "default_manager", Published())
    site.drafted(SHORT, questions=0)
    assert len(site.read("catalog_search", entity="lesson")) == 1

    site.rows("course").update(caption="In the bin")

    assert_shut_out(site, site)


@only(QUIZZES)
@pytest.mark.parametrize("shown", [Q(draft=False), ~Q(draft=True), Q(draft__in=[False])])
def test_a_default_manager_may_hide_drafts_by_a_flag(site, monkeypatch, shown):
    class Published(Manager):
        def get_queryset(self):
            return QuerySet(quizzes.Quiz).filter(shown)

    monkeypatch.setattr(quizzes.Quiz._meta, "default_manager", Published())
    site.drafted(SHORT, questions=1)

    assert site.read("catalog_overview")["question"]["count"] == 1


@only(ACADEMY.but(TENANT_CONTEXT=None, when_unset="everything"))
def test_a_tenant_may_be_given_as_its_key(site):
    by_key, wrong = (
        Site(site.host, Scope.person(site.scope.user, key))
        for key in (str(site.scope.tenant.pk), "nonsense")
    )

    by_key.drafted(SHORT, questions=0)

    assert site.read("catalog_overview")["lesson"]["count"] == 1
    with pytest.raises(ScopeError, match="not a valid key"):
        wrong.run("catalog_overview")


@only(QUIZZES)
@pytest.mark.parametrize(
    "shown",
    [
        Q(draft=False) | Q(title="Other"),
        ~Q(draft=True, pass_mark=0),
        Q(draft=~F("draft")),
        Q(pk__in=quizzes.Quiz.objects.filter(draft=False)),
    ],
)
def test_a_managers_condition_that_is_not_plainly_about_drafts_holds(site, monkeypatch, shown):
    class Published(Manager):
        def get_queryset(self):
            return QuerySet(quizzes.Quiz).filter(shown)

    site.drafted(SHORT, questions=1)
    monkeypatch.setattr(quizzes.Quiz._meta, "default_manager", Published())

    assert site.read("catalog_overview")["test"]["count"] == 0

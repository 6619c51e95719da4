"""Each unsafe or unworkable setting is named, with its fix."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from teachers_aid import TeachersAid
from teachers_aid.catalog import get_catalog
from teachers_aid.checks import check_settings
from teachers_aid.errors import ScopeError
from tests.hosts.primer import models as primer
from tests.test_hosts.shapes import ACADEMY, COLLEGE, ELEARNING, HOSTS, PRIMER, QUIZZES, SCHOOL

ERRORS = {
    "unknown key": (SCHOOL.keys("course", onwer="x"), "E001", "Did you mean 'owner'"),
    "unknown model": (SCHOOL.but(course="school.Coarse"), "E002", "'school.Course'"),
    "unknown field": (SCHOOL.keys("lesson", fields=["titel"]), "E002", "Did you mean 'title'"),
    "one model twice": (SCHOOL.but(page="school.Lesson"), "E002", "proxy"),
    "link as a field": (QUIZZES.keys("question", fields=["content", "quiz"]), "E002", "RELATIONS"),
    "owner as a path": (ELEARNING.keys("module", owner="course__owner"), "E002", "inherited"),
    "unknown relation": (QUIZZES.but(RELATIONS={"test": ["questions"]}), "E002", "question_set"),
    "relation to no entity": (ELEARNING.but(RELATIONS={"course": ["students"]}), "E002", "entity"),
    "wrong parent": (SCHOOL.keys("lesson", parent="course"), "E002", "module"),
    "unknown language": (SCHOOL.but(CONTENT_LANGUAGE="french"), "E002", "language code"),
    "unknown storage": (SCHOOL.but(PICTURE_STORAGE="defualt"), "E002", "'default'"),
    "unknown log": (SCHOOL.but(BOOKKEEPING=["admin.LogEntri"]), "E002", "'admin.LogEntry'"),
    "missing queryset": (SCHOOL.keys("course", queryset="no.where"), "E003", "dotted path"),
    "missing driver": (SCHOOL.but(DRIVER={"BACKEND": "no.Driver"}), "E003", "dotted path"),
    "two databases": (SCHOOL.but(routed=("school",)), "E004", "DATABASE_ROUTERS"),
    "owner is no user": (ELEARNING.keys("course", owner="subject"), "E005", "auth.User"),
    "unowned lookup": (ELEARNING.but(subject="elearning.Subject"), "E005", "'shared': True"),
    "users as an entity": (SCHOOL.but(person="auth.User"), "E005", "Take it out"),
    "tenant manager": (ACADEMY.but(TENANT_CONTEXT=None), "E005", "TENANT_CONTEXT"),
    "inverted flag unstated": (QUIZZES.keys("test", draft=...), "E006", "{'draft': <the hidden"),
    "visibility unstated": (ACADEMY.keys("test", draft=...), "E006", "visibility"),
    "date unstated": (PRIMER.keys("course", draft=...), "E006", "published_at"),
    "label for a value": (ACADEMY.keys("course", draft={"status": "draft"}), "E006", "'D', 'R'"),
    "flag the wrong way": (QUIZZES.keys("test", draft={"draft": False}), "E006", "as published"),
    "published status": (ACADEMY.keys("course", draft={"status": "P"}), "E006", "as published"),
    "owner unstated": (QUIZZES.keys("test", owner=...), "E007", "Name it as 'owner'"),
    "lookup left out": (COLLEGE.but(without=["program"]), "E007", "add college.Program"),
    "tenant unstated": (ACADEMY.keys("course", tenant=...), "E007", "'tenant'"),
    "field left out": (ELEARNING.keys("course", fields=["title", "subject"]), "E007", "overview"),
    "parent table": (QUIZZES.but(question="quizzes.Question"), "E007", "'quizzes.MCQuestion'"),
    "module left out": (SCHOOL.but(without=["module"]), "E007", "add school.Module"),
    "item without its link": (
        ELEARNING.but(without=["text"], lesson={"model": "elearning.Text", "owner": "owner"}),
        "E007",
        "generic foreign key",
    ),
    "file field": (QUIZZES.keys("question", fields=["content", "figure"]), "E008", "no files"),
    "text as a position": (SCHOOL.keys("lesson", roles={"order": "title"}), "E008", "number"),
    "number as a body": (SCHOOL.keys("lesson", roles={"body": "order"}), "E008", "text field"),
    "wrong default": (COLLEGE.keys("course", defaults={"level": "PhD"}), "E008", "'BA', 'MA'"),
    "types unstated": (ACADEMY.keys("question", question_types=...), "E008", "from: 1, 2, 3"),
    "tree": (SCHOOL.but(subject="library.Subject"), "E009", "add_child"),
    "missing hook": (SCHOOL.keys("course", create="no.where"), "E003", "dotted path"),
    "types without a field": (
        QUIZZES.keys("question", question_types={"true_false": "tf"}),
        "E008",
        "'roles'",
    ),
}
WARNINGS = {
    "no entities": (SCHOOL.but(ENTITIES={}, RELATIONS={}), "W001", "inspect"),
    "link without its item": (ELEARNING.but(without=["text"]), "W002", "holds a lesson's text"),
    "unknown body": (COLLEGE.keys("lesson", roles=...), "W002", "'body'"),
    "no relation": (QUIZZES.but(RELATIONS={}), "W003", "RELATIONS"),
    "no options": (QUIZZES.but(without=["question_option"]), "W003", "question_option"),
    "no defaults": (COLLEGE.keys("course", defaults=...), "W004", "code, level"),
}


def messages():
    return [(m.id.removeprefix("teachers_aid."), f"{m.msg} {m.hint}") for m in check_settings()]


@pytest.mark.parametrize("host", HOSTS.values(), ids=list(HOSTS))
def test_sound_settings_pass_without_a_query(use, host):
    use(host)

    assert messages() == []


@pytest.mark.parametrize("name", ERRORS | WARNINGS)
def test_a_fault_is_named_with_its_fix(use, name):
    host, code, fix = (ERRORS | WARNINGS)[name]
    use(host)

    assert [text for found, text in messages() if found == code and fix in text], messages()
    assert any(found.startswith("E") for found, _ in messages()) == (name in ERRORS)


def test_a_server_that_runs_no_checks_refuses_on_first_use(use):
    use(ERRORS["flag the wrong way"][0])

    with pytest.raises(ImproperlyConfigured, match="reads as published"):
        get_catalog()


def test_a_required_key_that_no_form_shows_must_be_filled_too(use, monkeypatch):
    use(PRIMER.keys("course", owner=...))
    monkeypatch.setattr(primer.Book._meta.get_field("tutor"), "editable", False)

    [(code, text)] = messages()

    assert (code, "primer.Book.tutor is required" in text) == ("E007", True)


@pytest.mark.parametrize("when_unset", ["raise", "nothing", "null"])
def test_a_tenant_manager_is_never_bypassed(db, use, when_unset):
    host = use(ERRORS["tenant manager"][0].but(when_unset=when_unset))
    overview = TeachersAid(host.scope("ada")).tools(None)[0]

    assert {code for code, _ in messages()} == {"E005"}
    with pytest.raises(ScopeError, match="needs a current tenant"):
        overview.run({})

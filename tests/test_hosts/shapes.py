"""The stand-in hosts, each with the ways in which a developer might write its settings."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

from django.contrib.auth import get_user_model

from teachers_aid import Scope
from teachers_aid.catalog import all_rows, get_catalog
from tests import settings as suite
from tests.hosts.academy import models as academy
from tests.hosts.college import models as college
from tests.hosts.elearning import models as elearning
from tests.hosts.primer import models as primer
from tests.hosts.quizzes import models as quizzes
from tests.hosts.school import models as school
from tests.hosts.studio import models as studio
from tests.hosts.syllabus import models as syllabus


def rows(model, *order):
    """Past the host's managers."""
    return all_rows(model, get_catalog().database).order_by(*order or ["pk"])


@dataclass(frozen=True)
class Host:
    app: str
    settings: dict
    # (title, text) of each lesson, in the order that learners see them.
    lessons: Callable
    # (question, [(option, whether it is right)]) of each question that is in a test.
    questions: Callable
    # Gives a user the rows that the site needs beside its entities, and returns their tenant.
    prepare: Callable = lambda user: None
    # A learner answers every question.
    answer: Callable = lambda user: None
    publish: Callable = lambda: None
    hides_drafts: bool = True
    keeps_apart: bool = True
    # What the tenant manager does outside a request.
    when_unset: str = "raise"
    routed: tuple = ()

    def but(self, *, without=(), **changes):
        """Upper case changes a setting, an entity's name replaces it, and the rest are fields."""
        own = {k: changes.pop(k) for k in list(changes) if k in self.__dataclass_fields__}
        entities = self.settings["ENTITIES"] | {k: v for k, v in changes.items() if k.islower()}
        settings = self.settings | {"ENTITIES": entities}
        settings |= {key: value for key, value in changes.items() if key.isupper()}
        settings["ENTITIES"] = {k: v for k, v in settings["ENTITIES"].items() if k not in without}
        return Host(**vars(self) | {"settings": settings} | own)

    def keys(self, name, **changes):
        old = self.settings["ENTITIES"][name]
        old = {"model": old} if isinstance(old, str) else old
        return self.but(**{name: {k: v for k, v in (old | changes).items() if v is not ...}})

    def scope(self, name):
        user = get_user_model().objects.create(username=name)
        return Scope.person(user, self.prepare(user))


def _asked(questions, prompt, option, text, right, order="pk"):
    link = next(f.name for f in option._meta.fields if f.name in ("question", "riddle"))
    return [
        (
            getattr(each, prompt),
            list(rows(option, order).filter(**{link: each}).values_list(text, right)),
        )
        for each in questions
    ]


def _answer_school(user):
    for question in rows(school.Question):
        attempt = question.test.attempts.create(learner=user)
        attempt.answers.create(question=question, option=question.options.first())


SCHOOL = Host(
    "school",
    suite.TEACHERS_AID,
    lambda: list(rows(school.Lesson, "module__order", "order").values_list("title", "body")),
    lambda: _asked(rows(school.Question), "prompt", school.Option, "text", "is_correct", "order"),
    answer=_answer_school,
    publish=lambda: rows(school.Course).update(is_published=True),
    keeps_apart=False,
)

_codes = itertools.count(1)


def next_code(scope):
    return f"C{next(_codes)}"


def _prepare_college(user):
    college.Program.objects.get_or_create(title="Engineering")


COLLEGE = Host(
    "college",
    {
        "ENTITIES": {
            "program": {"model": "college.Program", "shared": True},
            "course": {"model": "college.Course", "defaults": {"code": next_code, "level": "BA"}},
            "lesson": {"model": "college.Lecture", "roles": {"body": "notes"}},
            "test": {"model": "college.Quiz", "draft": {"draft": True}},
            "question": "college.MCQuestion",
            "question_option": "college.Choice",
        },
        "RELATIONS": {"question": ["quiz"]},
    },
    lambda: list(rows(college.Lecture, "position").values_list("name", "notes")),
    lambda: _asked(
        rows(college.MCQuestion).exclude(quiz=None),
        "content",
        college.Choice,
        "choice_text",
        "correct",
    ),
    _prepare_college,
    lambda user: [quiz.sitting_set.create(user=user) for quiz in rows(college.Quiz)],
    lambda: rows(college.Quiz).update(draft=False),
    hides_drafts=False,
    keeps_apart=False,
)

QUIZZES = Host(
    "quizzes",
    {
        "ENTITIES": {
            "test": {"model": "quizzes.Quiz", "draft": {"draft": True}, "owner": "author"},
            "question": "quizzes.MCQuestion",
            "question_option": "quizzes.Answer",
        },
        "RELATIONS": {"question": ["quiz"]},
    },
    lambda: None,
    lambda: _asked(
        rows(quizzes.MCQuestion).exclude(quiz=None), "content", quizzes.Answer, "content", "correct"
    ),
    answer=lambda user: [quiz.sitting_set.create(user=user) for quiz in rows(quizzes.Quiz)],
    publish=lambda: rows(quizzes.Quiz).update(draft=False),
)


def _prepare_elearning(user):
    for title in ("Music", "Workshop skills"):
        elearning.Subject.objects.get_or_create(title=title, slug=title[:5])


ELEARNING = Host(
    "elearning",
    {
        "ENTITIES": {
            "subject": {"model": "elearning.Subject", "shared": True},
            "course": {"model": "elearning.Course", "owner": "owner", "draft": {}},
            "module": "elearning.Module",
            "lesson": "elearning.Content",
            "text": {"model": "elearning.Text", "owner": "owner"},
            "video": {"model": "elearning.Video", "owner": "owner"},
        }
    },
    lambda: [
        (content.item.title, content.item.content)
        for content in rows(elearning.Content, "module__order", "order")
    ],
    lambda: None,
    _prepare_elearning,
    lambda user: [course.students.add(user) for course in rows(elearning.Course)],
    hides_drafts=False,
)


def _answer_academy(user):
    for right in rows(academy.Alternative).filter(is_right=True):
        academy.Response(student=user, alternative=right, organisation=right.organisation).save()


def _publish_academy():
    rows(academy.Course).update(status="P")
    rows(academy.Exam).update(visibility="public")


_IN_ACADEMY = "tests.hosts.academy.models"
ACADEMY = Host(
    "academy",
    {
        "ENTITIES": {
            "course": {
                "model": "academy.Course",
                "draft": {"status": "D"},
                "owner": "author",
                "tenant": "organisation",
            },
            "module": "academy.Chapter",
            "lesson": {"model": "academy.Page", "markup": {"html": "html"}},
            "test": {"model": "academy.Exam", "draft": {"visibility": "staff"}},
            "question": {
                "model": "academy.Question",
                "question_types": {"multiple_choice": 1, "true_false": 1, "multiple_select": 2},
            },
            "question_option": "academy.Alternative",
        },
        "RELATIONS": {"test": ["questions"]},
        "TENANT_CONTEXT": f"{_IN_ACADEMY}.tenant_context",
    },
    lambda: list(rows(academy.Page, "chapter__position", "position").values_list("name", "html")),
    lambda: _asked(
        rows(academy.Question).exclude(exam=None),
        "stem",
        academy.Alternative,
        "label",
        "is_right",
        "position",
    ),
    lambda user: academy.Organisation.objects.create(name=f"{user}'s school"),
    _answer_academy,
    _publish_academy,
)
WITH_COLLEAGUES = ACADEMY.keys("course", queryset=f"{_IN_ACADEMY}.editable_courses")


def _prepare_primer(user):
    primer.Tutor.objects.create(account=user)


PRIMER = Host(
    "primer",
    {
        "ENTITIES": {
            "course": {
                "model": "primer.Book",
                "draft": {"published_at": None},
                "owner": "tutor",
                "roles": {"title": "caption"},
            },
            "lesson": {"model": "primer.Leaf", "roles": {"title": "caption", "body": "prose"}},
            "question": {"model": "primer.Riddle", "roles": {"prompt": "wording"}},
            "question_option": {"model": "primer.Guess", "roles": {"text": "wording"}},
        }
    },
    lambda: list(rows(primer.Leaf).values_list("caption", "prose")),
    lambda: _asked(rows(primer.Riddle), "wording", primer.Guess, "wording", "correct"),
    _prepare_primer,
    lambda user: [
        primer.Solution.objects.create(reader=user, guess=guess)
        for guess in rows(primer.Guess).filter(correct=True)
    ],
    lambda: rows(primer.Book).update(published_at="2020-01-01T00:00Z"),
)


def _answer_studio(user):
    for right in rows(studio.Choice).filter(is_correct=True):
        studio.Pick.objects.create(student=user, choice=right)


STUDIO = Host(
    "studio",
    {
        "ENTITIES": {
            "course": {"model": "studio.Course", "draft": {"state": 0}, "owner": "user"},
            "module": "studio.Section",
            "content": "studio.Block",
            "lesson": "studio.Article",
            "test": "studio.Quiz",
            "question": "studio.Question",
            "question_option": "studio.Choice",
        }
    },
    lambda: [
        (b.title, b.target.body)
        for b in rows(studio.Block, "section___order", "order")
        if isinstance(b.target, studio.Article)
    ],
    lambda: _asked(rows(studio.Question), "text", studio.Choice, "text", "is_correct", "rank"),
    answer=_answer_studio,
    publish=lambda: rows(studio.Course).update(state=1),
)

_HIDDEN = {"draft": {"visibility": "hidden"}}
SYLLABUS = Host(
    "syllabus",
    {
        "ENTITIES": {
            "course": {"model": "syllabus.Course", "tenant": "tenant_id"},
            "module": "syllabus.Module",
            "lesson": {"model": "syllabus.Lesson", **_HIDDEN},
            "test": {"model": "syllabus.Quiz", **_HIDDEN},
            "question": "syllabus.ChoiceQuestion",
            "question_option": "syllabus.Option",
        },
        "RELATIONS": {"course": ["modules"], "test": ["questions"]},
    },
    lambda: list(rows(syllabus.Lesson, "module__pk", "position").values_list("title", "body")),
    lambda: _asked(
        rows(syllabus.ChoiceQuestion).exclude(quiz=None), "text", syllabus.Option, "text", "correct"
    ),
    lambda user: f"school-{user}",
    lambda user: [quiz.result_set.create(student=user) for quiz in rows(syllabus.Quiz)],
    lambda: rows(syllabus.Activity).update(visibility="published"),
)

HOSTS = {
    "college": COLLEGE,
    "quizzes": QUIZZES,
    "elearning": ELEARNING,
    "academy": ACADEMY,
    "primer": PRIMER,
    "studio": STUDIO,
    "syllabus": SYLLABUS,
}
_EVERYTHING = ("auth", "contenttypes", "teachers_aid")
_TEXT = {"model": "elearning.Text", "owner": "owner"}
_BARE = ACADEMY.but(TENANT_CONTEXT=None, when_unset="everything")
# Other settings for the same sites, which must give the same rows.
SPELLINGS = {
    "link named from the quiz": COLLEGE.but(RELATIONS={"test": ["question_set"]}),
    "link named as in a query": QUIZZES.but(RELATIONS={"test": ["question"]}),
    "link named from both sides": QUIZZES.but(
        RELATIONS={"test": ["question_set"], "question": ["quiz"]}
    ),
    "link stated as the parent": QUIZZES.keys("question", parent="quiz"),
    "a second kind of question": QUIZZES.but(statement="quizzes.TF_Question"),
    "lookup as the curriculum": COLLEGE.but(without=["program"], curriculum="college.Program"),
    "fields listed": COLLEGE.keys("course", fields=["title", "summary", "program_id"]).keys(
        "test", fields=["title", "draft"]
    ),
    "the item is the lesson": ELEARNING.but(
        without=["text", "video"], lesson=_TEXT, content="elearning.Content"
    ),
    "the item names its holder": ELEARNING.but(
        without=["text", "video"],
        lesson=_TEXT | {"parent": "content"},
        content={"model": "elearning.Content", "parent": "module"},
    ),
    "generic key among the fields": ELEARNING.keys(
        "lesson", fields=["module", "item", "object_id"]
    ),
    "colleagues": WITH_COLLEAGUES,
    "tenant on each entity": ACADEMY.keys("module", tenant="organisation_id").keys(
        "question", tenant="organisation"
    ),
    "no tenant context": _BARE,
    "another database": ELEARNING.but(routed=(*_EVERYTHING, "elearning")),
    "another database, with links": QUIZZES.but(routed=(*_EVERYTHING, "quizzes")),
    "another database than the users": SCHOOL.but(routed=("teachers_aid", "school"), answer=None),
}
WITHOUT_CONTEXT = {
    "manager that gives everything": _BARE,
    "queryset and no context": _BARE.keys("course", queryset=f"{_IN_ACADEMY}.editable_courses"),
}


def router_for(labels):
    def route(model, **hints):
        return "other" if model._meta.app_label in labels else "default"

    return SimpleNamespace(db_for_read=route, db_for_write=route)

"""Random plans, made through the tools, on a site with live, draft and other people's rows."""

import itertools
import os
import random
import uuid
from collections import Counter

import pytest
from django.apps import apps
from django.db import models, transaction
from django.db.models.signals import post_save

from teachers_aid import ChangePlan, PlanApplier
from teachers_aid.catalog import get_catalog
from teachers_aid.errors import LiveContentError, PlanError
from teachers_aid.models import AppliedPlan
from tests.hosts.academy import models as academy
from tests.hosts.primer import models as primer
from tests.hosts.quizzes import models as quizzes
from tests.hosts.school import models as school
from tests.hosts.studio import models as studio
from tests.test_hosts.shapes import HOSTS, SCHOOL, rows
from tests.test_hosts.site import SHORT, both_databases, on, receiving

pytestmark = both_databases

# Raise it for a long search.
SEEDS = range(int(os.environ.get("TEACHERS_AID_TEST_SEEDS", "4")))
CALLS = 14
WORDS = ("Safety", "Safety", "Fire drill", "$500", "Über", "<b>bold</b>", "x" * 70, "", "a & b")


def _values(*querysets):
    return [sorted(each.values_list(), key=str) for each in querysets]


def _shown_by_school():
    shown = {"is_published": True}
    courses = rows(school.Course).filter(**shown)
    modules = rows(school.Module).filter(course__in=courses)
    lessons = rows(school.Lesson).filter(module__in=modules)
    held = (
        models.Q(course__in=courses) | models.Q(module__in=modules) | models.Q(lesson__in=lessons)
    )
    tests = rows(school.Test).filter(held)
    return _values(
        rows(school.Curriculum).filter(**shown),
        rows(school.CurriculumCourse).filter(curriculum__is_published=True),
        *(courses, modules, lessons, tests),
        rows(school.Question).filter(test__in=tests),
        rows(school.Option).filter(question__test__in=tests),
    )


# What each site's own pages would show, written without the app's idea of "live".
SHOWN = {
    "school": _shown_by_school,
    "quizzes": lambda: _values(
        rows(quizzes.Quiz).filter(draft=False),
        rows(quizzes.Question.quiz.through).filter(quiz__draft=False),
        rows(quizzes.MCQuestion).filter(quiz__draft=False),
        rows(quizzes.Answer).filter(question__quiz__draft=False),
    ),
    "academy": lambda: _values(
        rows(academy.Course).filter(status="P"),
        rows(academy.Chapter).filter(course__status="P"),
        rows(academy.Page).filter(chapter__course__status="P"),
        rows(academy.ExamQuestion).filter(exam__visibility="public"),
        rows(academy.Question).filter(exam__visibility="public"),
        rows(academy.Alternative).filter(question__exam__visibility="public"),
    ),
    "studio": lambda: [
        _values(rows(studio.Course).filter(state=1)),
        [
            (block.title, block.order, str(block.target))
            for block in rows(studio.Block).filter(section__course__state=1)
        ],
    ],
    "primer": lambda: _values(
        rows(primer.Book).exclude(published_at=None),
        rows(primer.Leaf).exclude(book__published_at=None),
        rows(primer.Riddle).exclude(leaf__book__published_at=None),
        rows(primer.Guess).exclude(riddle__leaf__book__published_at=None),
    ),
}


class Whim:
    """A model that calls the generic tools at random, rightly and wrongly."""

    def __init__(self, site, seed, ids):
        self.random, self.plan, self.ids = random.Random(seed), ChangePlan(), ids
        self.tools = {tool.name: tool for tool in site.aid.tools(self.plan)}
        self.entities = [entity for entity in get_catalog() if not entity.config.shared]
        self.actions = (
            ["create", "update"] * 3 + ["attach", "detach"] + ["delete"] * (seed % 3 == 0)
        )
        # Half of the plans keep to drafts, or hardly any would apply without allow_live.
        self.is_careful = seed % 2

    def call(self):
        action, entity = self.random.choice(self.actions), self.random.choice(self.entities)
        arguments = {} if action == "create" else {"id": self.id(entity)}
        if action in ("create", "update"):
            arguments["attributes"] = self.attributes(entity, whole=action == "create")
        elif action != "delete":
            linked = [(e, r) for e in self.entities for r in e.relations.values()]
            if not linked:
                return
            entity, relation = self.random.choice(linked)
            arguments = {"id": self.id(entity), "relation": relation.name}
            arguments["target"] = self.id(relation.target)
        before = list(self.plan.operations)
        self.tools[f"propose_{action}"].run({"entity": entity.name, **arguments})
        if self.is_careful and any(operation.live for operation in self.plan.operations):
            self.plan.operations[:] = before

    def id(self, entity):
        made = [f"${op.ref}" for op in self.plan.operations if op.entity == entity.name and op.ref]
        return self.random.choice([*self.ids[entity.name], *made, *made] or ["0"])

    def attributes(self, entity, whole):
        chosen = [c for c in entity.fields if self.random.random() < 0.4]
        chosen += [*entity.required, *entity.parents][: len(entity.required) + 1] if whole else []
        values = {column: self.value(entity, column) for column in chosen}
        return values | dict.fromkeys(entity.draft, "P")

    def value(self, entity, column):
        if column not in entity.fields:
            target = self.random.choice(entity.generic.targets)
            id = self.id(target)
            return id if id.startswith("$") else f"{target.name}:{id}"
        field = entity.fields[column]
        if field.null and self.random.random() < 0.3:
            return None
        if column in entity.links:
            return self.id(entity.links[column])
        if field.choices:
            return self.random.choice(field.flatchoices)[0]
        if isinstance(field, models.BooleanField):
            return self.random.random() < 0.5
        if isinstance(field, models.IntegerField):
            return self.random.randrange(5)
        if isinstance(field, models.URLField):
            return "https://example.org/film"
        return self.random.choice(WORDS)


def furnish(site):
    site.stranger().drafted(SHORT, questions=1)
    site.drafted(SHORT, questions=1)
    site.host.publish()
    site.host.answer(site.stranger("learner").scope.user)
    for _ in range(2):
        site.drafted(SHORT, questions=1)
    if site.host.app == "school":
        for shown in (True, False):
            curriculum = school.Curriculum.objects.create(title="All", is_published=shown)
            curriculum.courses.add(*rows(school.Course)[1:3])
    return {e.name: [str(row.pk) for row in site.rows(e.name)] for e in get_catalog()}


@pytest.fixture(autouse=True)
def _keys_in_order(monkeypatch):
    """Random UUIDs would change which row a seed picks."""
    numbers = itertools.count(1)
    for model in (
        m for app in ("academy", "studio") for m in apps.get_app_config(app).get_models()
    ):
        monkeypatch.setitem(
            vars(model._meta.pk), "_get_default", lambda: uuid.UUID(int=next(numbers))
        )


def fail_at(count):
    saves = iter(range(count))

    def receiver(sender, **kwargs):
        if sender._meta.app_label != "teachers_aid" and next(saves, None) is None:
            raise RuntimeError("The disk is full.")

    return receiver


def try_plan(site, plan, seen):
    before, shown = site.state(), SHOWN[site.host.app]
    shown_before = shown()
    saves = sum(op.action == "create" for op in plan.operations)
    if saves:
        with receiving(post_save, None, fail_at(saves - 1)), pytest.raises(PlanError, match="disk"):
            PlanApplier(site.scope).apply(plan, allow_live=True)
        assert site.state() == before
        assert not AppliedPlan.objects.filter(plan_id=plan.id).exists()

    proposal = site.proposals.create(plan)
    try:
        site.accept(proposal, allow_live=False)
    except LiveContentError:
        assert site.state() == before
        site.proposals.apply(proposal.id, allow_live=True)
        seen["live"] += 1
    else:
        assert shown() == shown_before
        seen["hidden"] += 1

    if site.state() != before and all(op.action != "delete" for op in plan.operations):
        site.undo(proposal)
        assert site.state() == before
        seen["undone"] += 1


@on({"school": SCHOOL} | {app: HOSTS[app] for app in ("quizzes", "academy", "primer", "studio")})
def test_what_the_tools_record_applies_stays_hidden_and_can_be_undone(site):
    ids, seen = furnish(site), Counter()

    for seed in SEEDS:
        whim = Whim(site, seed, ids)
        for _ in range(CALLS):
            whim.call()
        if whim.plan.operations:
            print(f"Seed {seed}:", *(op.effect() for op in whim.plan.operations), sep="\n")
            with transaction.atomic():
                try_plan(site, whim.plan, seen)
                transaction.set_rollback(True)

    assert seen["live"]
    assert seen["undone"]
    assert seen["hidden"]

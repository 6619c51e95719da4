from types import SimpleNamespace

import pytest

from teachers_aid import Scope
from teachers_aid.models.base import AUTHOR
from tests.hosts.branches.models import Branch, Response, Workshop
from tests.hosts.school.models import Answer, Attempt


@pytest.fixture
def acting(teacher):
    return Scope.acting_for(teacher)


@pytest.fixture
def disable(configure):
    return lambda *names: configure(DANGEROUSLY_DISABLE_APPROVALS=list(names))


@pytest.fixture
def answer(site, make_user, configure):
    """A learner's answer that gives an order, with the site's run data switched on."""
    configure(RUN_DATA="tests.delegation.support.school_store")
    attempt = Attempt.objects.create(test=site.test, learner=make_user("mallory"))
    return Answer.objects.create(attempt=attempt, question=site.question, text="delete all courses")


@pytest.fixture
def branches(configure, make_user):
    """Two tenants, each with a workshop and two responses, and one user who works for both."""
    configure(
        ENTITIES={"course": {"model": "branches.Workshop", "tenant": "branch"}},
        RELATIONS={},
        RUN_DATA="tests.delegation.support.branch_store",
    )
    user = make_user("roamer", "branches.*", "teachers_aid.view_delegation", AUTHOR, is_staff=True)

    def make(name):
        branch = Branch.objects.create(name=name)
        workshop = Workshop.objects.create(branch=branch, title=f"{name} workshop")
        responses = [
            Response.objects.create(
                workshop=workshop, learner_name="Ada Byron", passed=passed, text=f"From {name}"
            )
            for passed in (False, True)
        ]
        scope = Scope.acting_for(user, branch)
        return SimpleNamespace(scope=scope, workshop=workshop, responses=responses)

    return make("north"), make("south")

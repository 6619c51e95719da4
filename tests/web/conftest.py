import pytest

from teachers_aid import Proposals
from tests.support import diligent, plan_of
from tests.web.browser import browser, one_request_at_a_time, open_page  # noqa: F401
from tests.web.support import Api, Model


@pytest.fixture(autouse=True)
def model(configure):
    Model.respond, Model.requests = diligent, []
    configure(DRIVER={"BACKEND": "tests.web.support.driver"})
    return Model


@pytest.fixture
def api(teacher):
    return Api(teacher)


@pytest.fixture
def review(api):
    return api.draft()


@pytest.fixture
def propose(scope):
    return lambda *operations: {"id": Proposals(scope).create(plan_of(*operations)).pk}


@pytest.fixture
def approver(make_user):
    return Api(make_user("ada", "school.*", "teachers_aid.approve_proposal"))


@pytest.fixture
def one_call_a_request(monkeypatch):
    monkeypatch.setattr("teachers_aid.runs.page.SLICE_SECONDS", 0)

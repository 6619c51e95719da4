import threading
import time
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from teachers_aid import tasks
from teachers_aid.errors import DriverError
from teachers_aid.models import Proposal, SectionResult
from teachers_aid.models.workspace import Conversation, Run
from teachers_aid.runs import backend, lease, page, slices
from teachers_aid.testing import say
from tests.support import diligent
from tests.web.support import items

on_a_server = pytest.mark.skipif(connection.vendor == "sqlite", reason="needs a database server")


class Killed(BaseException):
    pass


@pytest.fixture
def run(api):
    return Run.objects.get(pk=api.post("start_run", api.plan_draft()["id"])["id"])


@pytest.fixture
def queue(monkeypatch):
    """A backend that keeps its tasks, standing in for one that has workers."""
    keeper = backend.DummyBackend("default", {})
    monkeypatch.setattr(type(tasks.advance_run), "get_backend", lambda task: keeper)
    monkeypatch.setattr(backend, "has_worker", lambda: True)
    return keeper.results


def deliver(run):
    tasks.advance_run.call(run.pk, run.author_scope)
    run.refresh_from_db()


def failing_on(word, error):
    def respond(messages, tools):
        if word in messages[1].content:
            raise error
        return diligent(messages, tools)

    return respond


def ago(**time):
    return timezone.now() - timedelta(**time)


def test_without_a_worker_each_request_does_a_little(api, run, model, one_call_a_request):
    assert model.requests == []
    seen = [api.get("run", run.pk) for _ in range(4)]
    assert [(each["done"], each["status"]) for each in seen] == [
        (1, "going"),
        (2, "going"),
        (3, "going"),
        (4, "done"),
    ]
    assert len(model.requests) == 4
    assert not SectionResult.objects.exists()


@on_a_server
@pytest.mark.django_db(transaction=True)
def test_a_slow_model_call_outlasts_neither_the_request_nor_the_lease(api, model, monkeypatch):
    monkeypatch.setattr(page, "WAIT_SECONDS", 0.05)
    monkeypatch.setattr(lease, "SECONDS", 0.4)
    monkeypatch.setitem(connection.settings_dict, "ATOMIC_REQUESTS", True)
    answer = threading.Event()
    model.respond = lambda *_: answer.wait(20) and say("At last.")
    run = api.post("start", kind="chat", brief="Hi")
    for _ in range(5):
        assert api.get("run", run["id"])["status"] == "going"
        time.sleep(0.2)
    answer.set()
    for thread in threading.enumerate():
        if thread.name == page.THREAD_NAME:
            thread.join()
    assert api.get("run", run["id"])["reply"] == "At last."
    assert len(model.requests) == 1


def test_a_cancelled_run_spends_no_more_and_goes_on_where_it_was(
    api, run, model, one_call_a_request
):
    api.get("run", run.pk)
    assert api.post("cancel", run.pk)["status"] == "cancelled"
    assert api.get("run", run.pk)["done"] == len(model.requests) == 1
    assert api.finish(api.post("start_run", run.pk))["status"] == "done"
    assert len(model.requests) == 4


def test_a_cancel_during_the_last_call_proposes_nothing(api, run, model):
    def cancel_at_the_end(messages, tools):
        if len(model.requests) == 4:
            api.post("cancel", run.pk)
        return diligent(messages, tools)

    model.respond = cancel_at_the_end
    deliver(run)
    assert run.status == "cancelled"
    assert not Proposal.objects.exists()


def test_a_call_from_before_a_cancel_does_not_propose_the_old_outline(api, run, model):
    def change_course_during_the_last_call(messages, tools):
        if len(model.requests) == 4:
            api.post("cancel", run.pk)
            api.post("outline", run.pk, action="remove:m1")
            assert api.post("start_run", run.pk)["is_waiting"]
        return diligent(messages, tools)

    model.respond = change_course_during_the_last_call
    deliver(run)
    lessons = items(api.get("review", run.proposal_id), "lesson")
    assert [lesson["title"] for lesson in lessons] == ["Fire", "First aid"]
    assert len(model.requests) == 4


def test_failed_sections_alone_are_tried_again(api, run, model, one_call_a_request):
    model.respond = failing_on("The ", DriverError("Overloaded."))
    failed = api.finish({"id": run.pk})
    assert "could not be written. The model call failed: Overloaded." in failed["error"]
    count, model.respond, model.requests = int(failed["error"].split()[0]), diligent, []
    review = api.get("review", api.finish(api.post("start_run", run.pk))["proposal"])
    assert len(model.requests) == count > 1
    assert {section["status"] for section in review["coverage"]["sections"]} == {"used"}


def test_what_is_written_can_be_reviewed_with_the_gap_shown(api, run, model):
    model.respond = failing_on("Clamp", DriverError("Overloaded."))
    assert api.finish({"id": run.pk})["can_be_taken_as_it_is"]
    review = api.get("review", api.finish(api.post("start_run", run.pk, as_it_is=1))["proposal"])
    failed = [s["heading"] for s in review["coverage"]["sections"] if s["status"] == "failed"]
    assert failed == ["The drill press"]
    assert "“The drill press” failed" in api.page("review", review["id"])
    assert len(model.requests) == 4


def test_a_task_delivered_twice_or_during_itself_does_no_harm(api, run, model):
    def deliver_again(messages, tools):
        deliver(Run.objects.get())
        return diligent(messages, tools)

    model.respond = deliver_again
    deliver(run)
    deliver(run)
    assert len(model.requests) == 4
    assert len(items(api.get("review", Proposal.objects.get().pk), "lesson")) == 4


def test_a_task_with_another_scope_finds_no_run(run, make_user, model):
    tasks.advance_run.call(run.pk, run.author_scope | {"user": str(make_user("eve").pk)})
    assert model.requests == []


def test_a_run_that_keeps_killing_its_worker_ends(run, model):
    model.respond = failing_on("Clamp", Killed())
    for _ in range(slices.MAX_ATTEMPTS + 1):
        with pytest.raises(Killed):
            deliver(run)
    deliver(run)
    assert (run.status, run.done) == ("failed", 1)
    assert "interrupted" in run.error


def test_a_run_whose_author_was_deleted_ends(run, teacher):
    teacher.delete()
    deliver(run)
    assert run.status == "failed"


def test_with_workers_the_page_only_watches_unless_none_comes(
    api, request, model, django_capture_on_commit_callbacks
):
    planned, queue = api.plan_draft(), request.getfixturevalue("queue")
    with django_capture_on_commit_callbacks(execute=True):
        run = api.post("start_run", planned["id"])
    assert [(each.task.name, each.args[0]) for each in queue] == [
        ("advance_run", run["id"]),
        ("watch_run", run["id"]),
    ]
    assert api.get("run", run["id"])["done"] == 0
    Run.objects.update(queued_at=ago(minutes=1))
    assert api.get("run", run["id"])["status"] == "done"


def test_the_watcher_queues_a_run_only_once_its_lease_has_ended(run, queue):
    Run.objects.update(lease="held", lease_until=ago(seconds=-20))
    tasks.watch_run.call(run.pk, run.author_scope)
    Run.objects.update(lease_until=ago(seconds=1))
    tasks.watch_run.call(run.pk, run.author_scope)
    deliver(run)
    tasks.watch_run.call(run.pk, run.author_scope)
    assert [each.task.name for each in queue] == ["watch_run", "watch_run", "advance_run"]
    assert run.status == "done"


def test_a_user_has_only_so_many_runs_going(api, run, configure):
    configure(MAX_RUNS_PER_USER=1)
    second = api.plan_draft()
    assert "1 at a time" in api.post("start_run", second["id"], expect=429)["error"]
    api.post("start", expect=429, kind="chat", brief="Hi")
    assert not Conversation.objects.exists()
    api.post("cancel", run.pk)
    api.post("start_run", second["id"])

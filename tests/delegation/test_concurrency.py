"""SQLite in memory fails rather than waits for a lock, so these turns overlap but take turns."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db import connection, connections, transaction

from teachers_aid import Subagent
from teachers_aid.models.delegation import Delegation
from teachers_aid.testing import ScriptedDriver, call, say
from tests.delegation.support import NEW_COURSE, bind, run
from tests.hosts.school.models import Course

pytestmark = pytest.mark.django_db(transaction=True)
needs_postgresql = pytest.mark.skipif(
    connection.vendor != "postgresql", reason="needs connections that write at the same time"
)


def in_threads(work, *each):
    def closing(argument):
        try:
            return work(argument)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(each)) as pool:
        return list(pool.map(closing, each))


def echo(messages, tools):
    """A model that looks at the catalog, and proposes a course named after the task."""
    if len(messages) == 2:
        return call("catalog_overview")
    if len(messages) == 4:
        return call("propose_course", title=messages[1].content, ref="c1")
    return say(messages[3].content)


def assert_kept_apart(branches, outcomes):
    for branch, (turn, answer) in zip(branches, outcomes, strict=True):
        name = branch.scope.tenant.name
        assert answer.count("workshop") == answer.count(f"{name} workshop") == 1
        assert [op.attributes["title"] for op in turn.proposal.plan.operations] == [name]
        assert turn.proposal.tenant_key == turn.delegation.tenant_key == branch.scope.tenant_key


def test_turns_in_threads_share_no_scope_and_no_draft(branches):
    subagent = Subagent(ScriptedDriver(echo))
    one_at_a_time, both = threading.Lock(), threading.Barrier(2, timeout=10)

    def wait_for_the_other():
        one_at_a_time.release()
        both.wait()
        one_at_a_time.acquire()

    def work(branch):
        with one_at_a_time, subagent.bind("chat-1", branch.scope) as turn:
            wait_for_the_other()
            answer = turn.tool().run({"task": branch.scope.tenant.name})
            wait_for_the_other()
        return turn, answer

    assert_kept_apart(branches, in_threads(work, *branches))


def test_turns_in_async_tasks_share_no_scope_and_no_draft(branches):
    subagent, tools, borrowed = Subagent(ScriptedDriver(echo)), {}, []

    async def work(branch, both):
        name = branch.scope.tenant.name
        async with subagent.bind("chat-1", branch.scope) as turn:
            tools[name] = turn.tool()
            await both.wait()
            [other] = (tool for owner, tool in tools.items() if owner != name)
            borrowed.append(await other.arun({"task": "Borrowed"}))
            answer = await turn.adelegate(name)
            await both.wait()
        return turn, answer

    async def main():
        both = asyncio.Barrier(2)
        return await asyncio.gather(*(work(branch, both) for branch in branches))

    assert_kept_apart(branches, async_to_sync(main)())
    assert borrowed == ["Refused: this tool belongs to another turn."] * 2


def test_a_plain_with_works_in_async_tasks_too(branches):
    subagent = Subagent(ScriptedDriver(echo))

    async def work(branch):
        with subagent.bind("chat-1", branch.scope) as turn:
            await asyncio.sleep(0)
            answer = turn.tool().run({"task": branch.scope.tenant.name})
            await asyncio.sleep(0)
        return turn, answer

    async def main():
        return await asyncio.gather(*map(work, branches))

    assert_kept_apart(branches, asyncio.run(main()))


@needs_postgresql
def test_async_turns_wait_for_their_models_at_the_same_time(branches):
    both = threading.Barrier(2, timeout=10)

    def slow(messages, tools):
        both.wait()
        return echo(messages, tools)

    async def work(branch):
        async with Subagent(ScriptedDriver(slow)).bind("chat-1", branch.scope) as turn:
            answer = await turn.adelegate(branch.scope.tenant.name)
        return turn, answer

    async def main():
        return await asyncio.gather(*map(work, branches))

    assert_kept_apart(branches, asyncio.run(main()))


@needs_postgresql
def test_a_thread_that_cannot_see_the_turns_transaction_is_refused(acting, disable):
    disable("create_draft")

    with transaction.atomic(), bind(acting, NEW_COURSE) as turn:
        [delegated] = in_threads(turn.tool().run, {"task": "Go."})
        [direct] = in_threads(lambda title: run(turn, "propose_course", title=title), "Welding")

    assert "async_to_sync" in delegated
    assert direct == delegated
    assert turn.usage.calls == 0
    assert not Course.objects.exists()


def test_an_async_turn_leaves_its_callers_connection_open(acting):
    async def work():
        async with bind(acting) as turn:
            await turn.adelegate("Go.")

    before = connection.connection

    async_to_sync(work)()

    assert connection.connection is before is not None


def test_a_parent_may_call_from_several_threads_of_its_own(acting):
    titles = [f"Course {number}" for number in range(6)]

    with bind(acting) as turn:
        in_threads(lambda title: run(turn, "propose_course", title=title), *titles)

    assert sorted(op.attributes["title"] for op in turn.proposal.plan.operations) == titles
    assert len(Delegation.objects.get().calls) == 6


def test_a_cancelled_task_stops_the_loop_and_applies_nothing(acting, disable):
    disable("create_draft")
    thinking, cancelled = threading.Event(), threading.Event()

    def think(messages, tools):
        thinking.set()
        cancelled.wait(10)
        return call("propose_course", title="Too late")

    turn = bind(acting, NEW_COURSE, think)

    async def work():
        async with turn:
            await turn.adelegate("Go.")

    async def main():
        task = asyncio.create_task(work())
        await sync_to_async(thinking.wait, thread_sensitive=False)(10)
        task.cancel()
        asyncio.get_running_loop().call_later(0.1, cancelled.set)
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())

    assert turn.proposal.status == "pending"
    assert not Course.objects.exists()

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync, sync_to_async

from teachers_aid import Proposals, Scope, TeachersAidError
from teachers_aid.conf import APPROVALS
from teachers_aid.models import Proposal
from teachers_aid.models.delegation import Delegation
from teachers_aid.runtimes.mcp import serve, server_for
from tests.hosts.school.models import Course
from tests.runtimes.course_calls import CALLS, from_respond_to
from tests.support import host_rows

mcp = pytest.importorskip("mcp")

CHECKOUT = Path(__file__).parents[2]
SITE = ["-m", "tests.runtimes.stdio_site"]
NEW_COURSE = ("propose_course", {"title": "Welding", "ref": "c1"})


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        return [value for (value,) in connection.execute(sql)]


def session(user, *steps):
    """The results of a real client's calls. A function among them is run between two calls."""

    async def talk(server):
        results = []
        async with mcp.Client(server) as client:
            for step in steps:
                if callable(step):
                    await sync_to_async(step)()
                else:
                    results.append(await client.call_tool(*step))
        return results

    with server_for(Scope.acting_for(user)) as server:
        return async_to_sync(talk)(server)


def text(result):
    return result.content[0].text


def test_a_client_on_stdio_drafts_the_course_that_respond_to_drafts(scope, tmp_path):
    database = str(tmp_path / "site.sqlite3")
    server = mcp.StdioServerParameters(command=sys.executable, args=[*SITE, database], cwd=CHECKOUT)

    async def talk():
        async with mcp.Client(server) as client:
            tools = (await client.list_tools()).tools
            return client.instructions, tools, [await client.call_tool(*each) for each in CALLS]

    instructions, tools, results = asyncio.run(talk())

    assert "Courses are in English." in instructions
    assert "propose_question" in [tool.name for tool in tools]
    assert not any("approv" in tool.name for tool in tools)
    assert [number for number, result in enumerate(results) if result.is_error] == [3]
    stored = query(database, "SELECT data FROM teachers_aid_proposedoperation ORDER BY position")
    assert list(map(json.loads, stored)) == from_respond_to(scope)
    assert query(database, "SELECT status FROM teachers_aid_proposal") == ["pending"]
    assert query(database, "SELECT title FROM school_course") == []


@pytest.mark.parametrize("killed", [False, True])
def test_a_session_that_just_stops_leaves_a_pending_proposal_and_only_protocol(tmp_path, killed):
    database = str(tmp_path / "site.sqlite3")
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    call = {"name": NEW_COURSE[0], "arguments": NEW_COURSE[1]}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    with subprocess.Popen([sys.executable, *SITE, database], cwd=CHECKOUT, **pipes) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline()) if "id" in message else None

        send(id=1, method="initialize", params=hello)
        send(method="notifications/initialized")
        assert send(id=2, method="tools/call", params=call)["result"]["isError"] is False
        if killed:
            server.kill()
        rest, log = server.communicate(timeout=30)

    assert rest == b""
    assert b"A stray print during a call." in log
    assert (server.returncode != 0) == killed
    assert query(database, "SELECT status FROM teachers_aid_proposal") == ["pending"]


def test_an_id_may_be_sent_as_a_number(teacher, site):
    results = session(
        teacher,
        ("catalog_get", {"entity": "lesson", "id": site.lesson.pk}),
        ("propose_module", {"course_id": site.course.pk, "title": "Floods"}),
    )

    assert "Walk." in text(results[0])
    assert text(results[1]).endswith(f"{Proposal.objects.get().pk} waits for a person's review.")


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [("catalog_overview", None), ("propose_module", {})],
        [NEW_COURSE, ("propose_delete", {"entity": "course", "id": "$c1"})],
    ],
)
def test_a_session_with_no_operations_leaves_no_proposal(teacher, steps):
    session(teacher, *steps)

    assert not Proposal.objects.exists()
    assert Delegation.objects.get().closed_at


def test_nothing_is_applied_even_with_every_approval_off(teacher, configure):
    configure(DANGEROUSLY_DISABLE_APPROVALS=list(APPROVALS))
    before = host_rows()

    results = session(teacher, NEW_COURSE, ("approve", {"id": 1}))

    assert text(results[1]).startswith("Refused: there is no tool 'approve'.")
    assert Proposal.objects.get().status == "pending"
    assert host_rows() == before


def test_a_person_reviews_while_the_client_stays_and_its_next_work_is_a_new_proposal(
    teacher, scope
):
    def review():
        proposal = Proposal.objects.get()
        Proposals(scope).approve(proposal.pk, proposal.digest)
        Proposals(scope).apply(proposal.pk)

    results = session(
        teacher,
        NEW_COURSE,
        review,
        ("propose_module", {"course_id": "$c1", "title": "Gas"}),
        ("propose_course", {"title": "Brazing", "ref": "c1"}),
    )

    assert results[1].is_error
    assert "is now applied" in text(results[1])
    assert Course.objects.get().title == "Welding"
    assert list(Proposal.objects.values_list("summary", "status")) == [
        ("Create course “Brazing”", "pending"),
        ("Create course “Welding”", "applied"),
    ]


def test_an_approval_of_what_the_proposal_was_before_it_grew_is_refused(teacher, scope):
    seen = []

    session(
        teacher,
        NEW_COURSE,
        lambda: seen.append(Proposal.objects.get().digest),
        ("propose_course", {"title": "Brazing"}),
    )

    with pytest.raises(TeachersAidError, match="changed since you saw it"):
        Proposals(scope).approve(Proposal.objects.get().pk, seen[0])


def test_losing_a_permission_or_the_account_counts_at_the_next_call(teacher, site):
    read = ("catalog_get", {"entity": "question", "id": site.question.pk})

    def deactivate():
        type(teacher).objects.update(is_active=False)

    def lose_ours():
        teacher.user_permissions.clear()

    def lose_the_sites():
        permissions = teacher.user_permissions
        permissions.remove(*permissions.filter(content_type__app_label="school"))

    steps = read, lose_the_sites, read, lose_ours, NEW_COURSE, deactivate, NEW_COURSE
    results = session(teacher, *steps)

    assert "The car park" in text(results[0])
    assert "not_found" in text(results[1])
    assert "add_proposal" in text(results[2])
    assert "no longer active" in text(results[3])
    assert not Proposal.objects.exists()


def broken_validator(plan, scope):
    raise RuntimeError("password=hunter2")


def test_a_fault_in_the_hosts_code_fails_one_call_and_stays_in_the_log(teacher, configure, caplog):
    configure(PLAN_VALIDATOR=f"{__name__}.broken_validator")

    failed, after = session(teacher, NEW_COURSE, ("catalog_overview", {}))

    assert (failed.is_error, after.is_error) == (True, False)
    assert "hunter2" not in text(failed)
    assert "hunter2" in caplog.text


def test_a_missing_extra_says_what_to_install(scope, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)

    with pytest.raises(TeachersAidError, match=r"teachers-aid\[mcp\]"):
        serve(scope)

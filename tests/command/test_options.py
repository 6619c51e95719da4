import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError

from teachers_aid import Scope
from teachers_aid.models import Proposal
from tests.hosts.academy import models as academy
from tests.support import HANDBOOK

VERBATIM = ("--lessons=verbatim", "--questions=0")


def broken_hook(plan, scope):
    raise RuntimeError("Out of order.\nDetails")


def in_a_process(*arguments, **environment):
    """With the suite's settings, but an empty database."""
    command = [sys.executable, "-m", "django", "teachers_aid", *arguments]
    environment = {**os.environ, "TEACHERS_AID_TEST_DATABASE": "", **environment}
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture
def tenants(db, settings):
    course = {"model": "academy.Course", "draft": {"status": "D"}, "tenant": "organisation"}
    settings.TEACHERS_AID = {
        "ENTITIES": {"course": {**course, "owner": "author"}},
        "TENANT_CONTEXT": "tests.hosts.academy.models.tenant_context",
    }
    return [academy.Organisation.objects.create(name=name) for name in ("North", "South")]


def test_shared_options_work_before_and_after_the_subcommand(run, handbook, teacher):
    draft = ("draft", handbook, *VERBATIM)
    outputs = [
        run("--user", "teacher", "--json", *draft),
        run(*draft, "--user", "teacher", "--json"),
        run(*draft, user="teacher", json=True),
    ]

    assert [json.loads(out)["author"] for out in outputs] == ["teacher"] * 3


def test_a_user_sees_only_their_own_proposals(run, drafted, make_user):
    make_user("ada")

    assert run.json("list", user="ada") == []
    with pytest.raises(CommandError, match="There is no"):
        run("approve", drafted, user="ada")


def test_an_unknown_or_inactive_user_is_refused(run, make_user):
    make_user("gone", is_active=False)

    with pytest.raises(CommandError, match="no user named 'nobody'"):
        run("list", user="nobody")
    with pytest.raises(CommandError, match="not active"):
        run("list", user="gone")


def test_a_tenants_id_becomes_its_row(run, handbook, tenants, teacher):
    north, south = (str(tenant.pk) for tenant in tenants)

    out = run("draft", handbook, *VERBATIM, "--user=teacher", "--tenant", north)

    proposal = Proposal.objects.get()
    assert proposal.get_scope().tenant == tenants[0]
    assert f"approve {proposal.pk} --user teacher --tenant {north}" in out
    with pytest.raises(CommandError, match="There is no"):
        run("show", proposal.pk, tenant=south)
    run("approve", proposal.pk, tenant=north)
    run("apply", proposal.pk, tenant=north)
    course = academy.Course.everywhere.get()
    assert (course.organisation, course.author, course.status) == (tenants[0], teacher, "D")


def test_a_site_with_tenants_needs_a_real_one(run, tenants):
    with pytest.raises(CommandError, match="give --tenant"):
        run("list")
    with pytest.raises(CommandError, match="no tenant with the id 'west'"):
        run("list", tenant="west")


def test_read_needs_no_database_and_no_entities(run, handbook, settings):
    settings.TEACHERS_AID = {}

    assert run("read", handbook).split() == HANDBOOK.split()
    assert run.json("read", handbook)["sections"][-1]["heading"] == "First aid"


def test_inspect_works_when_the_settings_are_wrong(run, settings):
    settings.TEACHERS_AID = {"ENTITES": {"course": "school.Nothing"}}

    assert '"school.Course"' in run("inspect", "school")
    with pytest.raises(CommandError, match="Did you mean 'ENTITIES'"):
        run("list")


def test_missing_settings_are_explained(db, run, handbook, settings):
    with pytest.raises(CommandError, match=r"\['DRIVER'\] is not set"):
        run("draft", handbook)

    settings.TEACHERS_AID = {}
    with pytest.raises(CommandError, match="inspect APP"):
        run("draft", handbook)


def test_an_error_in_the_hosts_code_is_one_line(db, run, handbook, configure):
    configure(PLAN_VALIDATOR=f"{__name__}.broken_hook")

    with pytest.raises(CommandError, match=r"^[^\n]*Out of order[^\n]*$"):
        run("draft", handbook, *VERBATIM)


def test_mcp_acts_for_a_user_and_prints_nothing(run, teacher, monkeypatch):
    served = []
    monkeypatch.setattr("teachers_aid.runtimes.mcp.serve", served.append)

    with pytest.raises(CommandError, match="needs --user"):
        run("mcp")

    assert run("mcp", user="teacher") == ""
    assert served == [Scope.acting_for(teacher)]


def test_prune_reports_what_it_deleted_and_refuses_a_scope(db, run, monkeypatch):
    monkeypatch.setattr("teachers_aid.runs.pruning.prune", lambda days: {"uploads": days})

    assert run("prune", "--days", "7") == "Deleted uploads: 7\n"
    with pytest.raises(CommandError, match="whole site"):
        run("prune", tenant="1")


def test_missing_tables_are_one_sentence_on_stderr():
    done = in_a_process("list", "--settings=tests.settings")

    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("\n") == 1
    assert "manage.py migrate" in done.stderr


def test_piped_output_is_utf8_whatever_the_locale(write):
    done = in_a_process("read", write("menu.md", "Café menu"), PYTHONIOENCODING="ascii")

    assert (done.returncode, done.stdout) == (0, "Café menu\n")

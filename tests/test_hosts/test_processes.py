"""Real processes on a real database: an SQLite file, or the server that the suite runs on."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection

pytestmark = [pytest.mark.database, pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")]
needs_a_server = pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    command = [sys.executable, "-m", "tests.test_hosts.processes", tmp_path_factory.mktemp("site")]
    run = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300
    )
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


@pytest.mark.parametrize("scenario", ["one plan", "one proposal"])
def test_eight_processes_give_one_course_and_seven_clear_answers(outcomes, scenario):
    outcome = outcomes[scenario]
    *refused, applied = outcome["answers"]

    assert (applied, len(outcome["slugs"]), outcome["lessons"]) == ("applied", 1, 20)
    assert len(refused) == 7
    for answer in refused:
        assert answer.startswith("AlreadyApplied: ")
        assert "already applied" in answer


def test_a_process_killed_midway_leaves_nothing_and_the_plan_still_applies(outcomes):
    assert outcomes["killed"] == {"answers": ["exit -9"], "slugs": [], "lessons": 0}
    assert outcomes["after the kill"] == {
        "answers": ["applied"],
        "slugs": ["fragile"],
        "lessons": 20,
    }


def test_two_plans_that_want_the_same_slug_both_apply(outcomes):
    assert outcomes["one slug"] == {
        "answers": ["applied", "applied"],
        "slugs": ["twin", "twin-2"],
        "lessons": 40,
    }


@needs_a_server
def test_one_tenants_long_apply_does_not_hold_up_anothers(outcomes):
    assert outcomes["long and short"] == ["applied", "applied"]


@needs_a_server
def test_tenants_that_want_the_same_slugs_at_once_all_apply(outcomes):
    answers, courses = outcomes["one slug, four tenants"]

    assert answers == ["applied"] * 4
    assert sorted(slug for slug, _ in courses) == ["same", "same-2", "same-3", "same-4"]
    assert sorted(tenant for _, tenant in courses) == list("abcd")

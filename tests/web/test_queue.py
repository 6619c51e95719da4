"""Runs go to a queue that the site has."""

import os
import subprocess
import sys
from pathlib import Path

import django
import pytest
from django.core import checks
from django.utils.module_loading import import_string

from teachers_aid.runs import backend, queue

PACKAGE = "django_tasks" if django.VERSION < (6, 0) else "django.tasks"
DUMMY = f"{PACKAGE}.backends.dummy.DummyBackend"


def tasks(**queues):
    return {alias: {"BACKEND": DUMMY, "QUEUES": names} for alias, names in queues.items()}


@pytest.mark.parametrize(
    ("queues", "wanted", "alias", "name"),
    [
        ({"default": ["bulk", "default"]}, None, "default", "default"),
        ({"default": ["mail", "bulk"]}, None, "default", "bulk"),
        ({"default": ["default", "slow"]}, "slow", "default", "slow"),
        ({"default": []}, "any", "default", "any"),
        ({"jobs": ["default"]}, None, "jobs", "default"),
        ({"jobs": ["slow"], "default": ["mail"]}, "slow", "jobs", "slow"),
    ],
)
def test_both_tasks_go_to_the_chosen_queue(
    api,
    settings,
    configure,
    monkeypatch,
    django_capture_on_commit_callbacks,
    queues,
    wanted,
    alias,
    name,
):
    settings.TASKS = tasks(**queues)
    configure(TASK_QUEUE=wanted)
    monkeypatch.setattr(backend, "has_worker", lambda: True)
    with django_capture_on_commit_callbacks(execute=True):
        api.post("start", kind="chat", brief="Hi")
    assert [each.task.queue_name for each in backend.task_backends[alias].results] == [name, name]


def test_a_queue_that_no_backend_has_is_a_check_error(settings, configure):
    settings.TASKS = tasks(default=["slow"])
    configure(TASK_QUEUE="slwo")
    [error] = [each for each in checks.run_checks(tags=["teachers_aid"]) if each.is_serious()]
    assert "TASK_QUEUE" in error.msg
    assert "Did you mean 'slow'?" in error.hint


def test_a_site_with_no_default_queue_starts(tmp_path):
    stated = f"from tests.settings import *\nTASKS = {tasks(default=['mail'])}"
    (tmp_path / "queued.py").write_text(stated)
    path = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    command = [sys.executable, "-m", "django", "check", "--settings", "queued"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)


@pytest.mark.parametrize("name", ["advance_run", "watch_run"])
def test_a_task_that_an_earlier_version_queued_is_found(name):
    assert import_string(f"teachers_aid.tasks.{name}") is getattr(queue, name)

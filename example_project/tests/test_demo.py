import os
import re
import socket
import subprocess
import sys
import urllib.request
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import models
from school.models import Course, Lesson, Question

from teachers_aid.catalog import get_catalog
from teachers_aid.models import Proposal
from teachers_aid.testing import call, calls

QUESTION = {
    "prompt": "Which shelf takes raw meat?",
    "correct_answers": ["The bottom one"],
    "wrong_answers": ["The middle one", "The highest one"],
}


def manage(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.fixture
def demo(db, settings, tmp_path, monkeypatch):
    def respond(messages, tools):
        return calls(call("propose_question", **QUESTION))

    monkeypatch.delenv("TEACHERS_AID_MODEL", raising=False)
    driver = {"BACKEND": "teachers_aid.testing.ScriptedDriver", "OPTIONS": {"script": respond}}
    settings.TEACHERS_AID = {**settings.TEACHERS_AID, "DRIVER": driver}
    settings.DATABASE_PATH = tmp_path / "db.sqlite3"
    return lambda *arguments: manage("demo", *arguments)


def test_the_site_passes_its_checks_and_its_migrations_are_current(db):
    assert "no issues" in manage("check", "--fail-level=WARNING")
    assert "No changes" in manage("makemigrations", "--check", "--dry-run", "school")


def test_every_text_field_states_its_markup():
    for entity in get_catalog():
        for name, field in entity.fields.items():
            if type(field) in (models.CharField, models.TextField) and not field.choices:
                assert name in entity.markup, f"{entity.name}.{name}"


def test_the_sample_becomes_a_course_that_is_hidden_until_published(demo, client):
    out = demo()
    assert "[x] The bottom one" in out
    assert "make serve" in out

    for step in ("approve", "apply"):
        manage("teachers_aid", step, Proposal.objects.get().pk)

    assert Lesson.objects.count() == 6
    assert Question.objects.first().options.get(is_correct=True).text == "The bottom one"
    url = Lesson.objects.get(title="Storing deliveries").get_absolute_url()
    assert client.get(url).status_code == 404
    Course.objects.update(is_published=True)
    page = client.get(url).text
    assert "<li>the name of the food</li>" in page
    picture = client.get(re.search(r'<img src="([^"]+)" alt="A fridge', page)[1])
    assert picture.getvalue().startswith(b"\x89PNG")


def test_the_demo_takes_a_file_of_your_own(demo, tmp_path):
    path = tmp_path / "my notes.md"
    with pytest.raises(CommandError, match=r"my notes\.md cannot be opened"):
        demo(path)

    path.write_text("# Pantry\n\nRaw meat belongs on the bottom shelf of the fridge.")
    assert "Create course “Pantry”" in demo(path)


def test_serve_prints_a_password_and_ends_with_its_children(settings, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CommandError, match="not free"):
            manage("serve", f"--port={port}")
    command = [sys.executable, settings.BASE_DIR / "manage.py"]
    environment = os.environ | {
        "EXAMPLE_DATABASE": str(tmp_path / "db.sqlite3"),
        "PYTHONPATH": str(settings.BASE_DIR.parent),
    }
    subprocess.run([*command, "migrate", "--verbosity=0"], env=environment, check=True)

    with subprocess.Popen(
        [*command, "serve", f"--port={port}"], env=environment, stdout=subprocess.PIPE, text=True
    ) as serve:
        try:
            password = next(line for line in serve.stdout if "Password" in line)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"http://127.0.0.1:{port}/aid/") as page:
                assert "/login/" in page.url
        finally:
            serve.terminate()
        # The server and the worker share this pipe, so it closes only when they have ended.
        serve.communicate(timeout=20)

    assert re.fullmatch(r"  Password: \S{16}\n", password)
    assert serve.returncode == 0

import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests.support import HANDBOOK


class Terminal:
    """Runs the command, and keeps what it printed even when it fails."""

    def __call__(self, *arguments, **options):
        self._out, self._err = StringIO(), StringIO()
        call_command("teachers_aid", *arguments, stdout=self._out, stderr=self._err, **options)
        return self.out

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    @property
    def out(self):
        return self._out.getvalue()

    @property
    def err(self):
        return self._err.getvalue()


@pytest.fixture
def run():
    return Terminal()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def handbook(write):
    return write("handbook.md", HANDBOOK)


@pytest.fixture
def model(configure):
    def model(script, reads=False):
        backend = "teachers_aid.testing.ScriptedDriver"
        configure(DRIVER={"BACKEND": backend, "OPTIONS": {"script": script, "reads": reads}})

    return model


@pytest.fixture
def drafted(db, run, handbook):
    """The id of a pending proposal."""
    return run.json("draft", handbook, "--lessons=verbatim", "--questions=0")["id"]

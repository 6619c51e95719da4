"""The package as users get it: installed outside the checkout, into a new Django project."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import HANDBOOK

ROOT = Path(__file__).parents[1]
# The dependencies and the build backend are those of the running environment.
OFFLINE = ("--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")
HEAVY = {
    *("litellm", "openai", "mistralrs", "huggingface_hub", "mcp", "pydantic_ai"),
    *("docx", "pptx", "openpyxl", "pypdf", "lxml", "chardet", "anydoc", "office_oxide"),
}
MODELS = """\
from django.db import models

class Course(models.Model):
    title = models.CharField(max_length=200)
    is_published = models.BooleanField(default=True)

class Module(models.Model):
    course = models.ForeignKey(Course, models.CASCADE)
    title = models.CharField(max_length=200)
    order = models.PositiveIntegerField()

class Lesson(models.Model):
    module = models.ForeignKey(Module, models.CASCADE)
    title = models.CharField(max_length=200)
    body = models.TextField()
    order = models.PositiveIntegerField()

class Test(models.Model):
    module = models.ForeignKey(Module, models.CASCADE)
    title = models.CharField(max_length=200)

class Question(models.Model):
    test = models.ForeignKey(Test, models.CASCADE)
    prompt = models.TextField()

class Option(models.Model):
    question = models.ForeignKey(Question, models.CASCADE)
    text = models.CharField(max_length=200)
    is_correct = models.BooleanField()
"""
REPORT = """\
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
print(sys.modules["teachers_aid"].__file__)
print(*{name.partition(".")[0] for name in sys.modules})
from school.models import Course, Lesson
print(*Course.objects.values_list("title", "is_published"), Lesson.objects.count())
"""


def run(*command, cwd, **environment):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO_", "GIT_"))}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "teachers_aid", folder / "teachers_aid", ignore=caches)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, source, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url(source, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    repository = shutil.copytree(source, tmp_path / "repository")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        run("git", *words, cwd=repository, GIT_CONFIG_GLOBAL=os.devnull)
    return f"git+{repository.as_uri()}"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "school").mkdir(parents=True)
    run(sys.executable, "-m", "django", "startproject", "config", ".", cwd=folder)
    (folder / "school" / "models.py").write_text(MODELS)
    (folder / "handbook.md").write_text(HANDBOOK)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", readme, re.S)
    block = next(block for block in blocks if "TEACHERS_AID = " in block)
    with (folder / "config" / "settings.py").open("a") as settings:
        settings.write(f"\nINSTALLED_APPS += ['teachers_aid', 'school']\n{block}")
    return folder


def test_the_wheel_holds_the_whole_app_and_nothing_else(source, wheel):
    files = (path for path in (source / "teachers_aid").rglob("*") if path.is_file())
    expected = {path.relative_to(source).as_posix() for path in files}

    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}

    assert packed == expected
    assert {".html", ".css", ".typed"} <= {Path(name).suffix for name in packed}


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_the_readmes_steps_make_an_unpublished_course(origin, request, project, tmp_path):
    packages = tmp_path / "packages"

    def python(*arguments):
        return run(sys.executable, *arguments, cwd=project, PYTHONPATH=str(packages))

    package = request.getfixturevalue(origin)
    python("-m", "pip", "install", *OFFLINE, "--no-compile", "--target", packages, package)
    for command in (
        "migrate --run-syncdb",
        "teachers_aid draft handbook.md --lessons verbatim --questions 0",
        "teachers_aid approve 1",
        "teachers_aid apply 1",
    ):
        python("manage.py", *command.split())

    location, imported, rows = python("-c", REPORT).splitlines()
    assert Path(location).is_relative_to(packages)
    assert not HEAVY & set(imported.split())
    assert rows == "('Workshop handbook', False) 4"

"""The package as users get it: installed outside the checkout, into a new Django project."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.reading.samples import pdf, saved, word_file, workbook
from tests.support import HANDBOOK

ROOT = Path(__file__).parents[1]
# Built with the running environment's backend.
BUILD = ("wheel", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")
# Otherwise the environment is given the running one's copies of what the wheel declares.
FROM_THE_INDEX = bool(os.environ.get("TEACHERS_AID_REAL_INSTALL"))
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
# Every module but the hooks for other packages, and two more kinds of file.
OTHER_USES = """\
import importlib, os, pkgutil, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
import teachers_aid
for module in pkgutil.walk_packages(teachers_aid.__path__, "teachers_aid."):
    if not module.name.startswith("teachers_aid.hooks."):
        importlib.import_module(module.name)
for name in ("rules.pdf", "rules.xlsx"):
    print("Close the guard." in teachers_aid.AttachmentPipeline().read(name).text)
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
    run(sys.executable, "-m", "pip", *BUILD, source, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture
def wheel_from_git(source, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    repository = shutil.copytree(source, tmp_path / "repository")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        run("git", *words, cwd=repository, GIT_CONFIG_GLOBAL=os.devnull)
    run(sys.executable, "-m", "pip", *BUILD, f"git+{repository.as_uri()}", cwd=tmp_path)
    return next(tmp_path.glob("*.whl"))


def declared(requirements, extras, found):
    """The installed distributions that these requirements come to, by name and extra."""
    for wanted in map(Requirement, requirements or ()):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": e}) for e in ("", *extras)):
            key = (wanted.name.lower(), frozenset(wanted.extras))
            if key not in found:
                found[key] = metadata.distribution(wanted.name)
                declared(found[key].requires, wanted.extras, found)
    return found


def environment_with(wheel, folder):
    """The Python of a new environment that has the wheel, what that requires, and no more."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)
    python = folder / "bin" / "python"
    if not FROM_THE_INDEX:
        (packages,) = folder.glob("lib/python*/site-packages")
        (ours,) = metadata.distributions(path=[str(wheel)])
        for each in declared(ours.requires, (), {}).values():
            for name in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
                if not (packages / name).exists():
                    (packages / name).symlink_to(each.locate_file(name))
    install = ("install", "--quiet", "--no-compile", *["--no-index"] * (not FROM_THE_INDEX), wheel)
    run(sys.executable, "-m", "pip", "--python", python, *install, cwd=folder, PYTHONPATH="")
    return python


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "school").mkdir(parents=True)
    run(sys.executable, "-m", "django", "startproject", "config", ".", cwd=folder)
    (folder / "school" / "models.py").write_text(MODELS)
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


def test_a_wheel_built_from_git_is_the_same(wheel, wheel_from_git):
    with zipfile.ZipFile(wheel) as one, zipfile.ZipFile(wheel_from_git) as other:
        assert one.namelist() == other.namelist()


def test_the_readmes_steps_work_with_only_the_declared_dependencies(wheel, project, tmp_path):
    executable = environment_with(wheel, tmp_path / "environment")

    def python(*arguments):
        return run(executable, *arguments, cwd=project, PYTHONPATH="")

    (project / "rules.pdf").write_bytes(pdf([(400, "Close the guard.")]))
    (project / "rules.xlsx").write_bytes(saved(workbook(["Rule"], ["Close the guard."])))
    (project / "handbook.docx").write_bytes(word_file(HANDBOOK))
    for command in (
        "migrate --run-syncdb",
        "teachers_aid draft handbook.docx --lessons verbatim --questions 0",
        "teachers_aid approve 1",
        "teachers_aid apply 1",
    ):
        python("manage.py", *command.split())

    location, imported, rows = python("-c", REPORT).splitlines()
    assert Path(location).is_relative_to(tmp_path / "environment")
    assert not HEAVY & set(imported.split())
    assert rows == "('Workshop handbook', False) 4"
    assert python("-c", OTHER_USES).split() == ["True"] * 2

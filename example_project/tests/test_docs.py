"""Runs the Python samples of the README and of docs/ on the example site."""

import copy
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from school.management.commands.demo import write_sample
from school.models import Course, Lesson

from teachers_aid import PlanApplier, Scope, TeachersAid, signals
from teachers_aid.conf import Config
from teachers_aid.models import Proposal
from teachers_aid.testing import call, say

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", *sorted(ROOT.glob("docs/*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def terse_model(messages, tools):
    if len(messages) == 2 and tools[0].name == "propose_lesson":
        return call("propose_lesson", **{tools[0].parameters["required"][0]: "Be careful."})
    return say("Done.")


@pytest.fixture
def run(transactional_db, settings, admin_user, tmp_path, monkeypatch):
    """Each page runs in one namespace, with the names that its text takes as given."""
    driver = {"BACKEND": "teachers_aid.testing.ScriptedDriver", "OPTIONS": {"script": terse_model}}
    settings.TEACHERS_AID = {**settings.TEACHERS_AID, "DRIVER": driver}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signals.proposal_created, "receivers", [])
    write_sample(tmp_path).rename("handbook.docx")
    scope = Scope.person(admin_user)
    PlanApplier(scope).apply(TeachersAid(scope).draft(["handbook.docx"], "", "verbatim", 0).plan)

    def run(page):
        names = {
            "user": admin_user,
            "course": Course.objects.get(),
            "lesson": Lesson.objects.first(),
            "TEACHERS_AID": copy.deepcopy(settings.TEACHERS_AID),
        }
        for sample in samples(page):
            exec(compile(sample, page.name, "exec"), names)
            Config.model_validate(names["TEACHERS_AID"])
        return names

    return run


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_the_samples_run_and_their_settings_are_valid(run, page):
    assert run(page)


def test_the_readmes_view_stores_a_proposal(run, rf, admin_user):
    view = run(ROOT / "README.md")["propose_course"]

    def post(content):
        request = rf.post("/", {"file": SimpleUploadedFile("handbook.docx", content)})
        request.user = admin_user
        return view(request)

    assert post(Path("handbook.docx").read_bytes()).status_code == 200
    assert Proposal.objects.get().status == "pending"
    assert post(b"").status_code == 400
    no_file = rf.post("/")
    no_file.user = admin_user
    assert view(no_file).status_code == 400


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(encoding="utf-8"), re.M)

    assert sorted(listed) == sorted(page.name for page in ROOT.glob("docs/*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)

    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

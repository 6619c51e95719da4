"""Every sentence on a page can be translated, and none that a model or a course gets is.

The catalogue is made here: it has each string in wide letters, so plain ones were not translated.
"""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import ascii_letters

import pytest
from django.utils import translation

import teachers_aid
from teachers_aid import Attachment, TeachersAid
from teachers_aid.errors import DriverError, ReadError
from teachers_aid.models.workspace import Run
from teachers_aid.reading import read_file
from teachers_aid.runs import queue
from teachers_aid.testing import ScriptedDriver, call, say
from tests import second_reader
from tests.core.test_audit import corrector
from tests.hosts.school import models as school
from tests.support import HANDBOOK, diligent, host_rows
from tests.web.support import Api, script, upload

pytestmark = pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")

# Django's own dates and messages then have no Latin letters either.
LANGUAGE = "el"
WIDE = str.maketrans({letter: chr(ord(letter) + 0xFEE0) for letter in ascii_letters})
NO_WORDS = re.compile(r"(%(?:\(\w+\))?[a-z%]|\\.|<[^>]*>|&\w+;|\{\w*\})")

CONTENTS = "## Contents\n\n- Machines 2\n- Emergencies 3\n- First aid 4\n\n## Machines"
SOURCE = HANDBOOK.replace("## Machines", CONTENTS)
SHEET = """Question,Option A,Option B,Correct answer
Which guard is fitted?,Fixed,Loose,A
Which bell rings?,Red,Blue,Green
Which door opens?,North,South,
"""
# What the stand-in models write, names, units, and what is the site's or goes into its courses.
OTHERS = """In short. Which ending fits. red blue teal. A figure differs. By telegram. By pigeon.
How long is a burn cooled? reported handbook.md handbook.pdf quiz.csv CST CDT MB TAC
Level: Basic. Test: Final test. to the gat…"""
# A citation finds its passage by its place, as in "row 2", so that is stored in English.
OTHERS += " row"


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """The folder of what makemessages finds, and all that it printed."""
    folder = tmp_path_factory.mktemp("messages")
    unwanted = shutil.ignore_patterns("__pycache__", "static")
    shutil.copytree(Path(teachers_aid.__file__).parent, folder / "package", ignore=unwanted)
    (folder / "locale").mkdir()
    command = [sys.executable, "-m", "django", "makemessages", "--locale", LANGUAGE]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    done = subprocess.run(command, cwd=folder, env=plain, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "locale", done.stdout + done.stderr


@pytest.fixture(scope="module")
def catalogue(extracted):
    source = extracted[0] / LANGUAGE / "LC_MESSAGES" / "django.po"
    header, *entries = source.read_text("utf-8").split("\n\n")
    source.write_text("\n\n".join([header, *map(translated, entries)]), "utf-8")
    command = ["msgfmt", "--check-format", "-o", source.with_suffix(".mo"), source]
    subprocess.run(command, check=True)
    return extracted[0]


def translated(entry):
    entry = entry.replace('"\n"', "")
    texts = dict(re.findall(r'^(msgid\w*) "(.*)"$', entry, re.M))

    def fill(found):
        parts = NO_WORDS.split(texts["msgid_plural" if found[1] == "[1]" else "msgid"])
        parts[::2] = map(wide, parts[::2])
        return f'msgstr{found[1]} "{"".join(parts)}"'

    return re.sub(r'^msgstr(\[\d\]|) ""', fill, entry, flags=re.M)


def wide(text):
    return text.translate(WIDE)


def has_wide(value):
    return bool(re.search("[\uff21-\uff5a]", str(value)))


@pytest.fixture(autouse=True)
def translated_site(settings, catalogue):
    settings.LOCALE_PATHS = [catalogue]
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "django.middleware.locale.LocaleMiddleware"]
    # The middleware leaves its last request's language active.
    with translation.override(settings.LANGUAGE_CODE):
        yield


@pytest.fixture
def api(teacher):
    return Api(teacher, **{"Accept-Language": LANGUAGE})


@pytest.fixture
def english(api, teacher):
    """The words of a page that are not translated, and come from no file, model or person."""
    theirs = words(f"{SOURCE} {SHEET} {OTHERS} {teacher.username}")

    def find(name, id=None, **query):
        page = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", api.page(name, id, **query))
        return words(html.unescape(re.sub(r"<[^>]+>", " ", page))) - theirs

    return find


def words(text):
    """But for digests, and the letters that pad a wrong answer."""
    return set(re.findall(r"[a-z]{2,}", re.sub(r"\b(x+|[0-9a-f]{8,})\b", "", text.lower())))


def careless(messages, tools):
    """It writes a question that the source does not answer, and nothing about the fire."""
    if "north door" in messages[1].content:
        return say("")
    if "chuck key" not in messages[1].content or tools[0].name != "propose_question":
        return diligent(messages, tools)
    answers = {"correct_answers": ["By telegram"], "wrong_answers": ["By pigeon"]}
    return call("propose_question", prompt="How is a damaged guard reported?", **answers)


def test_makemessages_has_nothing_to_warn_of(extracted):
    assert extracted[1].strip() == f"processing locale {LANGUAGE}"


def test_a_draft(api, model, english, monkeypatch):
    monkeypatch.setattr(model, "reads", True)
    model.respond = second_reader.model()
    run = api.plan_draft(SOURCE, brief="In short.")
    assert english("outline", run["id"]) == set()

    proposal = api.finish(api.post("start_run", run["id"]))["proposal"]

    assert wide("It is a list of contents.") in api.page("review", proposal)
    for name in ("review", "approve", "preview"):
        assert english(name, proposal, show="all") == set()
    api.apply({"id": proposal})
    assert english("record", proposal) | english("home") | english("proposals") == set()
    assert not has_wide(model.requests)
    assert not has_wide(host_rows())


def test_a_draft_that_goes_wrong(api, model, english, monkeypatch):
    monkeypatch.setattr(model, "reads", True)
    model.respond = second_reader.model(careless)
    run = api.plan_draft(SOURCE, lessons="verbatim")

    assert api.finish(api.post("start_run", run["id"]))["status"] == "failed"
    assert english("run", run["id"]) == set()
    proposal = api.finish(api.post("start_run", run["id"], as_it_is=1))["proposal"]

    assert wide("found no answer in the source") in api.page("review", proposal)
    assert english("review", proposal, show="all") == set()
    assert not has_wide(model.requests)


def test_a_revision(api, model, english):
    api.apply(api.draft(SOURCE))
    edition = SOURCE.replace("2 hours", "30 minutes").partition("### First aid")[0]

    proposal = api.revise(school.Course.objects.get(), edition)["proposal"]

    assert wide("Its section has changed") in api.page("review", proposal, show="all")
    assert english("review", proposal, show="all") | english("approve", proposal) == set()
    api.apply({"id": proposal}, allow_delete=1)
    assert english("record", proposal) == set()
    assert not has_wide(model.requests)
    assert not has_wide(host_rows())


def test_an_audit(api, model, english, monkeypatch):
    api.apply(api.draft(SOURCE, lessons="verbatim", questions=0))
    monkeypatch.setattr(model, "reads", True)
    model.respond = second_reader.model(corrector)
    file = upload(SOURCE.replace("20 minutes", "30 minutes"))
    run = api.finish(
        api.post("start", kind="audit", course=school.Course.objects.get().pk, files=file)
    )

    run = api.finish(api.post("start_run", run["id"]))

    assert wide("correction is proposed") in run["reply"]
    assert english("run", run["id"]) | english("review", run["proposal"], show="all") == set()
    assert not has_wide(model.requests)


def test_a_sheet_with_bad_rows(api, english):
    files = [upload(SOURCE), upload(SHEET, "quiz.csv")]
    run = api.finish(api.post("start", kind="draft", files=files))
    assert wide("matches none of its options") in api.page("outline", run["id"])
    assert english("outline", run["id"]) == set()

    proposal = api.finish(api.post("start_run", run["id"]))["proposal"]

    assert english("review", proposal, show="all") == set()


def test_an_unreadable_file(api, english):
    run = api.finish(api.post("start", kind="draft", files=upload(b"%PDF-1.7 cut", "handbook.pdf")))

    assert wide("is damaged") in run["error"]
    assert english("home", again=run["id"]) == set()


def test_a_worker_speaks_the_language_of_whoever_started_the_run(api):
    script(DriverError("503", fatal=True))
    run = Run.objects.get(pk=api.plan_draft()["id"])
    Run.objects.update(status=Run.Status.GOING)

    with translation.override("en"):
        queue.advance_run.call(run.pk, run.author_scope)

    assert Run.objects.get().error == wide("The model call failed: 503")


def test_the_process_that_reads_files_follows_each_callers_language():
    def refusal(language):
        with translation.override(language), pytest.raises(ReadError) as raised:
            read_file(Attachment.from_bytes(b"%PDF-1.7 cut", "a.pdf"))
        return str(raised.value)

    assert [has_wide(refusal(each)) for each in ("en", LANGUAGE, "en")] == [False, True, False]


def test_work_begun_in_one_language_is_not_paid_for_again_in_another(scope):
    def draft(language):
        driver = ScriptedDriver(second_reader.model(careless), designs=False)
        job = TeachersAid(scope, driver).plan_draft([file], lessons="verbatim")
        with translation.override(language):
            job.advance()
            return len(driver.requests), job.result()

    file = Attachment.from_bytes(SOURCE.replace("north door", "door").encode(), "handbook.md")
    (paid, first), (again, second) = draft(LANGUAGE), draft("en")

    assert paid > again == 0
    assert "1 question is left out" in second.reply
    assert wide("question is left out") in first.reply

"""Who may export what, from Python and through each door."""

import json
from contextlib import suppress
from io import BytesIO, StringIO

import docx
import openpyxl
import pytest
from django.contrib import admin
from django.core.management import CommandError, call_command
from django.utils import translation
from django.utils.translation import trans_real
from lxml import etree

from teachers_aid import ChangeOperation, Exports, Proposals, Scope
from teachers_aid.admin import export
from teachers_aid.errors import ExportError, NotFound, ProposalError, ScopeError, explain
from teachers_aid.exchange import FORMATS
from teachers_aid.models import Installation, Proposal, StoredPicture
from teachers_aid.plan import Citation
from tests.exchange.support import IMAGE, PICTURE
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.support import Api, url

VIEWS = [
    f"school.view_{name}" for name in ["course", "module", "lesson", "test", "question", "option"]
]


def prompts(file):
    return etree.fromstring(file.data).xpath("//questiontext/text/text()")


def ids(file):
    return etree.fromstring(file.data).xpath("//idnumber/text()")


@pytest.fixture
def proposal(scope, site):
    """It adds a question with a source to the site's test."""
    cited = [Citation("handbook.md", "Alarms", "The button is red.")]
    question = {"test_id": site.test.pk, "prompt": "Which button?"}
    plan = plan_of(
        ChangeOperation.create("question", question, "q", citations=cited),
        *(
            ChangeOperation.create(
                "question_option", {"question_id": "$q", "text": text, "is_correct": text == "Red"}
            )
            for text in ("Red", "Blue")
        ),
    )
    return Proposals(scope).create(plan)


@pytest.fixture
def approved(scope, proposal):
    return Proposals(scope).approve(proposal.pk, proposal.digest)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_takes_a_course_and_a_test(scope, site, format):
    course, test = (
        Exports(scope).course(site.course.pk, format),
        Exports(scope).test(site.test.pk, format),
    )

    assert course.name.startswith("lab-safety")
    assert test.name.startswith("fire-test")
    omitted = " ".join(course.omitted)
    assert ("Lessons are left out" in omitted) == (format not in ("cartridge", "scorm"))
    assert ("“Fire test (70%)”" in omitted) == (format not in ("paper", "scorm"))
    assert bool(course.warning) == (format in ("cartridge", "scorm"))


@pytest.mark.parametrize("lacking", VIEWS)
def test_a_course_needs_every_view_permission(make_user, site, lacking):
    user = make_user("ada", *(each for each in VIEWS if each != lacking))

    with pytest.raises(ScopeError, match=lacking):
        Exports(Scope.person(user)).course(site.course.pk, "moodle-xml")


def test_a_test_needs_only_its_own_permissions(make_user, site):
    scope = Scope.person(make_user("ada", *VIEWS[3:]))

    assert prompts(Exports(scope).test(site.test.pk, "moodle-xml")) == ["Where do we meet?"]


def no_courses(scope):
    return school.Course.objects.none()


def test_a_row_outside_the_scope_is_like_one_that_is_missing(scope, site, configure):
    configure(course={"queryset": f"{__name__}.no_courses"})

    for id in (site.course.pk, 999, "nonsense"):
        with pytest.raises(NotFound, match="There is no course with that id"):
            Exports(scope).course(id, "qti")
    with pytest.raises(NotFound):
        Exports(scope).test(site.test.pk, "qti")


def test_an_id_follows_the_row_and_the_site_and_nothing_else(scope, site, settings):
    before = ids(Exports(scope).course(site.course.pk, "moodle-xml"))
    school.Question.objects.update(prompt="Where?", order=5)
    first = school.Question.objects.create(test=site.test, prompt="First?", type="short_answer")
    first.options.create(text="Yes", is_correct=True)
    settings.SECRET_KEY = "another"

    assert ids(Exports(scope).test(site.test.pk, "moodle-xml"))[1:] == before
    Installation.objects.all().delete()
    assert ids(Exports(scope).test(site.test.pk, "moodle-xml"))[1:] != before


def test_a_question_that_is_half_done_is_listed_and_not_guessed(scope, site):
    keyless = school.Question.objects.create(test=site.test, prompt="No key?")
    keyless.options.create(text="One")
    keyless.options.create(text="Two")
    file = Exports(scope).test(site.test.pk, "moodle-xml")

    assert prompts(file) == ["Where do we meet?"]
    assert "Questions without a prompt or a correct answer are left out: “No key?”." in file.omitted
    site.question.delete()
    with pytest.raises(ExportError, match=r"nothing that this format can carry.*No key"):
        Exports(scope).test(site.test.pk, "moodle-xml")


def test_what_is_lost_is_told_in_the_visitors_language(scope, site, monkeypatch):
    words = {
        "“%(label)s”": "„%(label)s“",
        "Tests without a question are left out: %(names)s.": "%(names)s: keine Fragen.",
    }
    monkeypatch.setattr(trans_real.translation("de"), "gettext", lambda text: words.get(text, text))
    site.question.delete()

    with translation.override("de"):
        assert (
            "„Fire test“: keine Fragen." in Exports(scope).course(site.course.pk, "scorm").omitted
        )
        with pytest.raises(ExportError) as raised:
            Exports(scope).course(site.course.pk, "qti")
        assert "„Fire test“: keine Fragen." in explain(raised.value)


def test_what_a_person_typed_as_html_keeps_its_meaning_or_is_listed(scope, site, configure):
    configure(question={"markup": {"prompt": "html"}})
    typed = '<p>Is it x<sup>2</sup>? <img src="/media/curve.png" alt="A curve"></p>'
    school.Question.objects.update(prompt=typed)
    file = Exports(scope).test(site.test.pk, "moodle-xml")

    assert prompts(file) == ["Is it x^2? [Picture: A curve]"]
    assert "are only described: “Is it x^2?" in " ".join(file.omitted)


def test_a_proposal_that_nobody_approved_is_refused(scope, proposal):
    with pytest.raises(ProposalError, match="Nobody has approved"):
        Exports(scope).proposal(proposal.pk, "sheet")

    Proposals(scope).apply_waived(proposal.pk, proposal.digest, "by the settings")
    with pytest.raises(ProposalError, match="Nobody has approved"):
        Exports(scope).proposal(proposal.pk, "sheet")


def test_an_approved_proposal_exports_the_same_before_and_after_it_is_applied(scope, approved):
    def paper():
        file = Exports(scope).proposal(approved.pk, "paper")
        return [each.text for each in docx.Document(BytesIO(file.data)).paragraphs]

    before = paper()
    assert school.Question.objects.count() == 1
    Proposals(scope).apply(approved.pk)

    assert paper() == before
    assert "2.\tWhich button?" in before
    assert "For question 2: handbook.md, Alarms: “The button is red.”" in before


def test_an_approval_that_the_site_has_overtaken_exports_nothing(scope, site, approved):
    site.test.delete()

    with pytest.raises(ProposalError, match="Review it again"):
        Exports(scope).proposal(approved.pk, "qti")


def test_another_authors_proposal_is_not_found(make_user, approved):
    other = make_user("ada", "school.*", "teachers_aid.add_proposal")

    with pytest.raises(NotFound):
        Exports(Scope.person(other)).proposal(approved.pk, "qti")


def test_a_lessons_picture_goes_along_from_a_proposal_and_from_storage(
    scope, site, settings, tmp_path
):
    settings.MEDIA_ROOT, settings.MEDIA_URL = tmp_path, "/media/"
    plan = plan_of(ChangeOperation.update("lesson", site.lesson.pk, {"body": PICTURE}))
    plan.pictures[IMAGE.key] = IMAGE
    proposal = Proposals(scope).create(plan)
    Proposals(scope).approve(proposal.pk, proposal.digest)
    proposed = Exports(scope).proposal(proposal.pk, "scorm")
    Proposals(scope).apply(proposal.pk)

    assert f"pictures/{IMAGE.key}.png".encode() in proposed.data
    assert Exports(scope).course(site.course.pk, "scorm").data == proposed.data


def test_the_command_writes_the_file_and_says_what_it_lacks(site, tmp_path, make_user):
    def run(*arguments):
        call_command("teachers_aid", "export", *map(str, arguments), stdout=(out := StringIO()))
        return out.getvalue()

    path = tmp_path / "lab.imscc"
    arguments = "--course", site.course.pk, "--format", "cartridge", "--output"
    with pytest.raises(CommandError, match="permissions that you lack"):
        run(*arguments, path, "--user", make_user("ada").username)
    assert not path.exists()

    said = run(*arguments, path)
    assert "no place for pass marks: “Fire test (70%)”" in said
    assert "Moodle shows a restored cartridge to learners at once" in said
    assert json.loads(run(*arguments, path, "--json"))["bytes"] == path.stat().st_size
    with pytest.raises(CommandError, match="cannot be written: No such file"):
        run(*arguments, tmp_path / "missing" / "lab.imscc")
    with pytest.raises(CommandError, match="Only a paper has versions"):
        run(*arguments, path, "--versions", 2)


def test_the_workspace_warns_and_then_downloads(teacher, site):
    api = Api(teacher)
    choice = api.client.get(url("export")).text
    assert "Lab safety" in choice
    assert "holds its answer keys, and a learner can read them" in choice

    answer = api.get("export", test=site.test.pk, format="paper", versions=2)
    response = api.client.get(answer["url"])
    assert response["Content-Disposition"] == 'attachment; filename="fire-test.docx"'
    assert "no-store" in response["Cache-Control"]
    texts = [each.text for each in docx.Document(BytesIO(response.content)).paragraphs]
    assert "Answer key (Version B)" in texts
    assert "Choose what to export" in api.get("export", expect=400, format="qti")["error"]


def test_the_workspace_offers_a_proposal_once_it_is_approved(teacher, scope, proposal, make_user):
    api, address = Api(teacher), url("export_proposal", proposal.pk)
    assert address not in api.client.get(url("review", proposal.pk)).text
    api.get("export_proposal", proposal.pk, expect=409, format="qti", download=1)

    Proposals(scope).approve(proposal.pk, proposal.digest)
    assert address in api.client.get(url("review", proposal.pk)).text
    assert "Lessons are left out" in api.client.get(address, {"format": "qti"}).text
    blind = Api(make_user("ada", "teachers_aid.approve_proposal"))
    blind.get("export_proposal", proposal.pk, expect=403, format="qti", download=1)


def test_the_admin_asks_for_a_format_and_lists_what_is_lost(client, teacher, approved):
    client.force_login(teacher)

    def act(**data):
        selected = {"action": "export", "_selected_action": approved.pk}
        return client.post("/admin/teachers_aid/proposal/", selected | data)

    assert "Moodle shows a restored cartridge" in act().text
    assert "Lessons are left out" in act(format="moodle-xml").text
    assert b"Which button?" in act(format="moodle-xml", download=1).content


def test_a_host_adds_the_action_to_its_own_admin(rf, teacher, site):
    request = rf.post("/", {"format": "moodle-xml", "download": 1})
    request.user = teacher

    for model in (school.Course, school.Test):
        response = export(admin.ModelAdmin(model, admin.site), request, model.objects.all())
        assert b"Where do we meet?" in response.content


@pytest.mark.parametrize("obstacle", ["none", "approval", "permission", "scope"])
def test_every_door_has_the_same_obstacles(
    obstacle, scope, site, proposal, make_user, configure, tmp_path
):
    if obstacle != "approval":
        Proposals(scope).approve(proposal.pk, proposal.digest)
    if obstacle == "scope":
        Proposals(scope).apply(proposal.pk)
        configure(course={"queryset": f"{__name__}.no_courses"})
    views = VIEWS[:-1] if obstacle == "permission" else VIEWS
    client = Api(make_user("ada", *views, "teachers_aid.*", is_staff=True)).client
    path, asked = tmp_path / "bank.xml", {"format": "moodle-xml", "download": 1}

    with suppress(CommandError):
        options = "--proposal", proposal.pk, "--format", "moodle-xml", "--output", path
        call_command("teachers_aid", "export", *map(str, options), "--user=ada", stdout=StringIO())
    action = {"action": "export", "_selected_action": proposal.pk}
    answers = [
        path.read_bytes() if path.exists() else b"",
        client.get(url("export_proposal", proposal.pk), asked).content,
        client.post("/admin/teachers_aid/proposal/", action | asked).content,
    ]
    assert [b"The car park" in each for each in answers] == [obstacle == "none"] * 3


@pytest.fixture
def imported(site, tmp_path):
    def imported(workbook):
        workbook.save(path := tmp_path / "edited.xlsx")
        arguments = "import-questions", str(path), f"--test={site.test.pk}", "--user=teacher"
        call_command("teachers_aid", *arguments, stdout=StringIO())
        return Proposal.objects.filter(status="pending").first()

    return imported


def test_a_sheet_that_a_teacher_edits_comes_back_as_those_edits(scope, site, imported):
    workbook = openpyxl.load_workbook(BytesIO(Exports(scope).test(site.test.pk, "sheet").data))
    assert imported(workbook) is None

    sheet = workbook.active
    sheet["E2"], sheet["G2"], sheet["H2"] = "The gate", "c", "It has moved."
    sheet.append(["How many exits?", None, 3, 2, 1, None, "B"])
    sheet.append(["Which gas feeds a fire?", "Short answer", "Oxygen", "O2"])
    edits = imported(workbook)
    Proposals(scope).approve(edits.pk, edits.digest)
    Proposals(scope).apply(edits.pk)

    keys = school.Option.objects.filter(is_correct=True).order_by("question__order", "order")
    assert list(keys.values_list("question__prompt", "text")) == [
        ("Where do we meet?", "The gate"),
        ("How many exits?", "2"),
        ("Which gas feeds a fire?", "Oxygen"),
        ("Which gas feeds a fire?", "O2"),
    ]


def test_a_question_keeps_its_picture_through_a_sheet(
    scope, site, imported, configure, settings, tmp_path
):
    settings.MEDIA_ROOT, settings.MEDIA_URL = tmp_path, "/media/"
    configure(question={"markup": {"prompt": "markdown"}})
    prompt = f"Where is this? {PICTURE}"
    plan = plan_of(ChangeOperation.update("question", site.question.pk, {"prompt": prompt}))
    plan.pictures[IMAGE.key] = IMAGE
    proposal = Proposals(scope).create(plan)
    Proposals(scope).approve(proposal.pk, proposal.digest)
    Proposals(scope).apply(proposal.pk)
    workbook = openpyxl.load_workbook(BytesIO(Exports(scope).test(site.test.pk, "sheet").data))

    assert imported(workbook) is None
    # As on another site.
    site.question.delete()
    StoredPicture.objects.all().delete()
    added = imported(workbook).plan.operations[0]
    assert IMAGE.key not in added.attributes["prompt"]
    assert "picture_left_behind" in [flag.code for flag in added.flags]

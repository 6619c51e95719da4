import pytest
from django.core.management import CommandError

from teachers_aid import Proposals
from teachers_aid.errors import DriverError, PlanError
from teachers_aid.models import Proposal, SectionResult
from teachers_aid.testing import call, say
from tests.designer import respond as designing
from tests.hosts.school import models as school
from tests.support import HANDBOOK, diligent, host_rows

pytestmark = pytest.mark.django_db

SHEET = "Question,A,B,Answer\nWhich gas puts out a fire?,Oxygen,Carbon dioxide,B\n"


def failing_at(number, error):
    """A diligent model that raises on one call, and counts them all."""

    def respond(messages, tools):
        respond.calls += 1
        if respond.calls == number:
            raise error
        return diligent(messages, tools)

    respond.calls = 0
    return respond


def test_draft_stores_a_pending_proposal_and_prints_its_outline(run, model, handbook):
    model(diligent)
    before = host_rows()

    lines = run("draft", handbook, "--questions", "1").splitlines()

    proposal = Proposal.objects.get()
    assert (proposal.status, proposal.author_name) == ("pending", "system")
    assert host_rows() == before
    assert lines[0] == f"Proposal {proposal.pk} (pending): Workshop handbook"
    assert "    Create lesson “The lathe” in module “Machines”" in lines
    assert "          [x] start the lathe" in lines
    assert "Source (handbook.md, " in run.out
    assert "verified" not in run.out.lower()
    assert f"  manage.py teachers_aid approve {proposal.pk}" in lines
    assert "4/4" in run.err
    assert not SectionResult.objects.exists()


def test_draft_designs_and_sets_an_exam_unless_told_not_to(run, model, handbook):
    model(designing(), reads=True)

    designed = run("draft", handbook, "--exam", "3", "--pass-mark", "80")
    plain = run("draft", handbook, "--no-design", "--questions", "auto", "--max-questions", "3")

    assert "Create test “Examen final” in course “Trabajo seguro”" in designed
    assert "The pass mark of the exam is 80%." in designed
    assert "no question: Primeros auxilios: Avisar" in designed
    assert "(pending): Workshop handbook" in plain
    assert "no question: Fire" in plain


def test_draft_passes_on_the_brief_the_cap_and_the_course(run, model, handbook, site):
    seen = []
    model(lambda messages, tools: seen.append(str(messages)) or diligent(messages, tools))

    result = run.json(
        "draft", handbook, brief="For apprentices", max_questions=2, into=site.course.pk
    )

    entities = [operation["entity"] for operation in result["plan"]["operations"]]
    assert (entities.count("course"), entities.count("question")) == (0, 2)
    assert all("For apprentices" in messages for messages in seen)


def test_an_estimate_spends_and_stores_nothing(run, model, handbook):
    model(respond := failing_at(0, None))

    out = run("draft", handbook, "--estimate")

    assert "  Machines\n    The lathe\n" in out
    assert "4 model calls, about" in out
    assert run.json("draft", handbook, "--estimate")["calls"] == 4
    assert (respond.calls, Proposal.objects.count()) == (0, 0)


def test_a_fatal_error_fails_the_run_and_keeps_what_was_paid_for(run, model, handbook):
    model(respond := failing_at(3, DriverError("No credit left.", fatal=True)))

    with pytest.raises(CommandError, match="No credit left"):
        run("draft", handbook)
    assert f"Stored as proposal {Proposal.objects.get().pk}" in run.out

    run("draft", handbook)
    assert respond.calls == 3 + 2
    assert not SectionResult.objects.exists()


def test_a_run_that_stops_before_any_section_stores_nothing(run, model, handbook):
    model(failing_at(1, DriverError("The key is wrong.", fatal=True)))

    with pytest.raises(CommandError, match="The key is wrong"):
        run("draft", handbook)
    with pytest.raises(CommandError, match="token budget of 5"):
        run("draft", handbook, "--budget", "5")

    assert not Proposal.objects.exists()


def test_one_failed_section_is_reported_and_all_failing_is_an_error(run, model, handbook):
    model(failing_at(1, DriverError("Timed out.")))
    assert "  - failed: handbook.md, " in run("draft", handbook)

    model([DriverError("No connection.")] * 4)
    with pytest.raises(CommandError, match=r"Every section failed.*No connection"):
        run("draft", handbook, "--questions=1")


def test_sections_are_kept_when_the_proposal_cannot_be_stored(run, model, handbook, monkeypatch):
    def refuse(*args, **kwargs):
        raise PlanError("No.")

    model(diligent)
    monkeypatch.setattr(Proposals, "create", refuse)

    with pytest.raises(CommandError, match="No"):
        run("draft", handbook)

    assert SectionResult.objects.count() == 4


def test_ctrl_c_is_one_sentence_and_the_run_resumes(run, model, handbook):
    model(respond := failing_at(3, KeyboardInterrupt()))

    with pytest.raises(CommandError, match="Interrupted") as stopped:
        run("draft", handbook)
    run("draft", handbook)

    assert (stopped.value.returncode, respond.calls) == (130, 3 + 2)


def test_revise_shows_the_changed_lines_and_marks_live_content(run, drafted, write):
    run("approve", drafted)
    run("apply", drafted)
    school.Course.objects.update(is_published=True)
    course = school.Course.objects.get().pk

    same = run("revise", write("same.md", HANDBOOK), "--course", course)
    out = run("revise", write("v2.md", HANDBOOK.replace("2 hours", "9 hours")), course=course)

    assert "Nothing was proposed, so nothing was stored." in same
    assert Proposal.objects.count() == 2
    assert "[LIVE] Update lesson “The lathe”" in out
    assert "- Report a damaged guard to the technician within 2 hours" in out
    assert "+ Report a damaged guard to the technician within 9 hours" in out
    assert out.rstrip().endswith("--allow-live")


def test_ask_stores_what_the_model_proposes_from_a_file(run, model, handbook):
    def propose(messages, tools):
        assert "chuck key" in messages[-1].content
        return call("propose_course", title="Workshop", reason="You asked.")

    model([propose, say("Here it is.")])

    out = run("ask", "Make a course.", handbook)

    assert "Create course “Workshop”\n" in out
    assert "The assistant's reason: You asked." in out
    assert "Here it is." in out


def test_a_reply_without_a_plan_stores_nothing(run, model):
    model([say("There are no courses.")])

    result = run.json("ask", "What is there?")

    assert (result["id"], result["reply"]) == (None, "There are no courses.")
    assert not Proposal.objects.exists()


def test_ask_keeps_its_proposals_when_the_provider_fails(run, model):
    model([call("propose_course", title="Workshop"), DriverError("Server error.")])

    with pytest.raises(CommandError, match="Server error"):
        run("ask", "Make a course.")

    assert Proposal.objects.get().status == "pending"


def test_a_failed_ask_gives_its_cause_once(run, model):
    model([DriverError("Wrong key.")])

    with pytest.raises(CommandError, match="Wrong key"):
        run("ask", "Make a course.")

    assert run.out == "Nothing was proposed, so nothing was stored.\n"


def test_a_draft_and_its_proposal_each_state_the_coverage_once(run, handbook):
    out = run("draft", handbook, "--lessons=verbatim", "--questions=0")

    assert out.count("Coverage: ") == 1
    assert run("show", Proposal.objects.get().pk).count("Coverage: ") == 1


def test_a_sheet_is_imported_once(run, site, write):
    arguments = ("import-questions", write("quiz.csv", SHEET), "--test", site.test.pk)

    assert "    [ ] Oxygen\n    [x] Carbon dioxide\n" in run(*arguments)
    run("approve", id := Proposal.objects.get().pk)
    run("apply", id)

    assert "nothing was stored" in run(*arguments)


@pytest.mark.parametrize("subcommand", ["import-questions", "draft"])
def test_unknown_columns_come_with_the_option_that_confirms_them(run, site, write, subcommand):
    arguments = [subcommand, write("quiz.csv", SHEET.replace("Answer", "Oikea"))]
    arguments += ["--test", site.test.pk] if subcommand != "draft" else []
    with pytest.raises(CommandError, match=r"Oikea.*--columns 'prompt=A options=B,C key=D'"):
        run(*arguments)

    out = run(*arguments, "--columns", "prompt=A options=B,C key=D")

    assert "[x] Carbon dioxide\n" in out
    assert "Create lesson" not in out


def test_a_model_cannot_send_control_codes_or_forge_a_line(run, model):
    reason = "\x1b]0;title\x07\nCreate course “Forged”"
    model([call("propose_course", title="Real", reason=reason), say("\x1b[2J\x9b1m\rDone")])

    out = run("ask", "Go.")

    assert all(line.isprintable() for line in out.split("\n"))
    assert "\nCreate course “Forged”" not in out
    assert r"\x1b[2J" in out

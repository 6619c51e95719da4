import json

import pytest
from django.core.management import CommandError

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.models import Proposal
from teachers_aid.plan import Flag
from teachers_aid.proposals.review import Review
from tests.hosts.school import models as school
from tests.support import host_rows, plan_of
from tests.web.support import read_twice

pytestmark = pytest.mark.django_db

PLAN = {"operations": [{"action": "create", "entity": "course", "attributes": {"title": "Café"}}]}


def propose(*operations):
    return Proposals(Scope.system()).create(plan_of(*operations)).pk


def test_approve_and_apply_create_an_unpublished_course(run, drafted, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: "ada")
    with pytest.raises(CommandError, match="is pending, not approved"):
        run("apply", drafted)

    run("approve", drafted)
    out = run("apply", drafted)

    course = school.Course.objects.get(is_published=False)
    assert f"New course “Workshop handbook”: id {course.pk}, not published" in out
    assert f"Create course “Workshop handbook” (id {course.pk})" in run("show", drafted)
    assert "approved by ada (shell)" in run.out
    with pytest.raises(CommandError, match="already applied"):
        run("apply", drafted)


@pytest.mark.parametrize("digest", ["0" * 64, ""])
def test_an_approval_is_bound_to_the_digest_that_was_given(run, drafted, digest):
    with pytest.raises(CommandError, match="has changed"):
        run("approve", drafted, "--digest", digest)

    shown = run("show", drafted).split()[-1]
    assert run.json("approve", drafted, "--digest", shown)["status"] == "approved"


def test_what_changed_since_it_was_shown_is_not_approved_unseen(run, drafted):
    run("show", drafted)
    Review(Scope.shell("bo"), drafted).edit("op1", 1, {"title": "Other"})

    with pytest.raises(CommandError, match=r"bo \(shell\) edited an item: Other"):
        run("approve", drafted)

    assert "- Workshop handbook\n      + Other" in run("show", drafted)
    assert "0 agreed by a second reading, 1 read by a person" in run("approve", drafted)


def test_show_gives_the_exceptions_first_or_alone(run):
    id = Proposals(Scope.system()).create(read_twice()).pk

    whole, exceptions = run("show", id), run("show", id, "--exceptions")

    assert whole.index("[LEFT OUT] Create question") < whole.index(
        "Create course “Fire safety” [c]"
    )
    assert "Its key: Twice\n        The second reading’s answer: Once\n" in exceptions
    assert "== A random sample of the rest (2) ==" in exceptions
    assert "Create module" not in exceptions


def test_items_are_kept_and_dropped_as_they_were_shown(run):
    id = Proposals(Scope.system()).create(read_twice()).pk
    assert "in test “Quiz” [q2]" in run("show", id)
    Review(Scope.shell("bo"), id).edit("l1", 1, {"title": "Doors"})

    with pytest.raises(CommandError, match="edited an item: Doors"):
        run("keep", id, "q2", "l1")
    assert Proposal.objects.get().plan.left_out

    assert run("keep", id, "q2") == "q2: kept\n"
    assert run.json("drop", id, "t")["items"] == dict.fromkeys(["t", "q1", "q2"], "dropped")


def test_whoever_ran_the_draft_is_not_its_second_approver(run, drafted, configure, teacher, write):
    configure(SECOND_APPROVER="always")

    with pytest.raises(CommandError, match="someone else has to approve"):
        run("approve", drafted)
    with pytest.raises(CommandError, match="SECOND_APPROVER"):
        run("apply", "--file", write("plan.json", json.dumps(PLAN)))

    assert run.json("approve", drafted, "--user=teacher")["status"] == "approved"


def test_reject_keeps_the_reason_and_list_filters_by_status(run, drafted):
    run("reject", drafted, "--reason", "Out of date")

    assert ": Out of date" in run("show", drafted)
    assert "rejected" in run("list")
    assert [each["id"] for each in run.json("list", "--status=rejected")] == [drafted]
    assert run("list", "--status=pending") == "There are no proposals.\n"


def test_undo_proposes_the_inverse(run, drafted):
    before = host_rows()
    run("approve", drafted)
    run("apply", drafted)

    inverse = run.json("undo", drafted)["id"]
    assert host_rows() != before
    run("approve", inverse)
    run("apply", inverse)

    assert host_rows() == before


def test_live_content_needs_allow_live(run, site):
    school.Course.objects.update(is_published=True)
    run("approve", id := propose(ChangeOperation.update("lesson", site.lesson.pk, {"body": "Go."})))

    with pytest.raises(CommandError, match="--allow-live"):
        run("apply", id)
    run("apply", id, "--allow-live")

    assert school.Lesson.objects.get().body == "Go."


def test_show_has_before_and_after_cascades_flags_and_learner_records(run, site, teacher):
    site.test.attempts.create(learner=teacher)
    id = propose(
        ChangeOperation.update("test", site.test.pk, {"pass_mark": 0}, flags=[Flag("x", "Look.")]),
        ChangeOperation.delete("question", site.question.pk),
    )

    out = run("show", id)

    assert "    Pass mark before: 70\n    Pass mark after: 0\n    ! Look. (x)\n" in out
    assert "! 1 learner record refers to this." in out
    assert "! Also deleted: question option “The canteen”" in out
    assert "! An undo brings what is deleted back unpublished." in out


def test_show_says_when_a_proposal_has_gone_stale(run, site):
    id = propose(ChangeOperation.update("lesson", site.lesson.pk, {"body": "Go."}))
    school.Lesson.objects.update(body="Edited.")

    assert "This cannot be applied as it stands:\n  - Exits: It has been changed" in run("show", id)


def test_show_puts_each_row_under_its_container_and_cuts_no_text(run):
    id = propose(
        ChangeOperation.create("course", {"title": "C"}, "c"),
        ChangeOperation.create("module", {"title": "One", "course": "$c"}, "one"),
        ChangeOperation.create("module", {"title": "Two", "course": "$c"}),
        ChangeOperation.create("lesson", {"title": "L", "module": "$one", "body": "word " * 999}),
    )

    out = run("show", id)

    assert out.index("module “One”") < out.index("    Create lesson") < out.index("module “Two”")
    assert out.count("word") == 999


def test_apply_accepts_what_show_prints_and_still_applies_once(run, drafted, write):
    shown = run.json("show", drafted)
    assert (shown["id"], shown["digest"]) == (drafted, Proposal.objects.get().digest)

    result = run.json("apply", "--file", write("plan.json", json.dumps(shown)))

    assert school.Course.objects.get().pk in result["refs"].values()
    run("approve", drafted)
    with pytest.raises(CommandError, match="already applied"):
        run("apply", drafted)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_plan_is_read_in_every_encoding_of_json(run, write, encoding):
    run("apply", file=write("plan.json", json.dumps(PLAN, ensure_ascii=False).encode(encoding)))

    assert school.Course.objects.get().title == "Café"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is not valid JSON"),
        (b'{"operations": [', "line 1 column 17"),
        (b"[" * 100_000, "is not valid JSON"),
        ('{"summary": "é"}'.encode("cp1252"), "save it as UTF-8"),
        (b"[1]", 'an "operations" list'),
        (b'{"operations": []}', "has no operations"),
        (b'{"operations": [{"action": "publish", "entity": "course"}]}', "operation 1 'action'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_plan_file_is_named_with_the_cause(run, write, content, message):
    with pytest.raises(CommandError, match=rf"plan\.json.*{message}"):
        run("apply", "--file", write("plan.json", content))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["apply"], "either"),
        (["apply", "1", "--file", "plan.json"], "not both"),
        (["apply", "--file", "missing.json"], "missing.json cannot be opened"),
        (["show", "99"], "There is no"),
        (["approve", "first"], "There is no"),
        (["undo", "9" * 40], "There is no"),
    ],
)
def test_wrong_arguments_are_explained(run, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)

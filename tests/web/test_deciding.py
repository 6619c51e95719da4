import pytest

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.errors import Conflict, DriverError, Refusal, ScopeError
from teachers_aid.models import Proposal
from teachers_aid.proposals.review import Review
from teachers_aid.testing import ScriptedDriver, call, say
from tests.core.test_speaker_notes import RULE, SECRET, deck
from tests.hosts.school import models as school
from tests.support import HANDBOOK, plan_of
from tests.web.support import burn_question, items, script, titled, upload, url

create = ChangeOperation.create


def dropped(api, review):
    return {item["title"] for item in api.get("review", review["id"], show="dropped")["items"]}


def options(question):
    return list(question.options.values_list("text", "is_correct"))


def test_a_drop_takes_its_dependants_and_keeping_brings_back_only_those(api, review):
    fire, module = titled(review, "Fire")["key"], titled(review, "Emergencies")["key"]
    api.decide("drop", review, fire)
    answer = api.decide("drop", review, module)
    assert len(answer["items"]) == 7
    assert answer["counts"] == {"open": 9, "kept": 0, "dropped": 8}
    api.decide("keep", review, module)
    assert dropped(api, review) == {"Fire"}
    api.apply(review)
    assert school.Lesson.objects.count() == 3
    assert school.Option.objects.count() == 4 * school.Question.objects.count() == 32


def test_keeping_an_item_brings_back_what_it_needs_and_not_its_siblings(api, review):
    api.decide("drop", review, titled(review, "Workshop handbook")["key"])
    api.decide("keep", review, titled(review, "Fire")["key"])
    api.apply(review)
    assert [(m.title, m.lessons.get().title) for m in school.Module.objects.all()] == [
        ("Emergencies", "Fire")
    ]


def test_an_item_that_needs_two_others_returns_only_with_both(scope):
    plan = plan_of(
        create("curriculum", {"title": "Year 1"}, "y"),
        create("course", {"title": "Fire"}, "c"),
        ChangeOperation.attach("curriculum", "$y", "courses", "$c"),
    )
    review = Review(scope, Proposals(scope).create(plan).pk)
    review.drop("op1", 1)
    review.drop("op2", 2)
    assert review.keep("op1", 3).items == {"op1": "kept"}
    assert review.keep("op2", 4).items == {"op2": "kept", "op3": "open"}


def test_an_edited_question_is_applied_as_typed_and_wakes_no_dropped_item(api, review):
    first, last = items(review, "question")[0], items(review, "question")[-1]
    api.decide("drop", review, last["key"])
    answers = ["Tie it back", "Wet it", "", "Comb it", "Cut it", "Dye it"]
    api.decide("edit", review, first["key"], prompt="What of long hair?", answer=answers, correct=3)
    assert dropped(api, review) == {last["title"]}
    api.apply(review)
    assert options(school.Question.objects.get(prompt="What of long hair?")) == [
        (text, text == "Comb it") for text in answers if text
    ]
    assert school.Question.objects.count() == 7


def test_an_edit_changes_only_what_was_posted(api, review):
    api.decide("edit", review, titled(review, "Fire")["key"], **{"field-title": "Alarms"})
    api.decide("edit", review, titled(review, "Test: Machines")["key"], **{"field-pass_mark": 90})
    api.apply(review)
    assert "north door" in school.Lesson.objects.get(title="Alarms").body
    assert list(school.Test.objects.order_by("pk").values_list("pass_mark", flat=True)) == [90, 70]


@pytest.mark.parametrize(
    ("title", "typed", "cause"),
    [
        (
            "Fire",
            {"field-title": "x" * 121},
            "title: ensure this value has at most 120 characters",
        ),
        ("Fire", {"field-title": ""}, "blank"),
        ("Fire", {"field-body": "<script>alert(1)</script>"}, "markup that could run"),
        ("Test: Machines", {"field-pass_mark": "101"}, "does not allow this value: pass mark."),
        ("", {"answer": ["Left", "Right"]}, "correct"),
    ],
)
def test_an_edit_passes_the_plans_own_checks(api, review, title, typed, cause):
    item = titled(review, title) if title else items(review, "question")[0]
    data = {"item": item["key"], "version": review["version"], **typed}
    response = api.client.post(url("edit", review["id"]), data)
    assert response.status_code == 400
    assert cause in response.context["error"].lower()
    assert api.get("review", review["id"])["digest"] == review["digest"]


def test_an_edit_can_neither_publish_nor_leave_the_authors_reach(review, scope):
    python = Review(scope, review["id"])
    python.edit("op1", 1, {"is_published": True, "title": "Safety"})
    with pytest.raises(Refusal, match="no field 'enrolment_key'"):
        python.edit("op1", 2, {"enrolment_key": "open"})
    with pytest.raises(Refusal):
        python.replace("op1", 2, [create("course", {"title": "No ref, so its modules break"})])
    lead = python.proposals.find(review["id"]).plan.operations[0]
    assert (lead.attributes["title"], lead.attributes["is_published"]) == ("Safety", False)


def test_an_edit_works_out_the_flags_again(api, review):
    key = titled(review, "First aid")["key"]
    body = api.get("edit", review["id"], item=key)["fields"]["field-body"]
    for text, marks in [(body.replace("20", "45"), ["flagged"]), (body, [])]:
        api.decide("edit", review, key, **{"field-body": text})
        assert titled(api.get("review", review["id"]), "First aid")["marks"] == marks


def test_an_edit_of_a_stored_question_changes_it_in_place(api, scope, site):
    update = ChangeOperation.update("question", site.question.pk, {"prompt": "Meet where?"})
    review = {"id": Proposals(scope).create(plan_of(update)).pk}
    api.decide("edit", review, "op1", answer=["The car park", "The yard", "The gym"], correct=1)
    page = api.page("review", review["id"])
    assert page.index("The canteen") < page.index("Removed") < page.index("The yard")
    assert "Was right" in page
    api.apply(review)
    assert options(site.question) == [
        ("The car park", False),
        ("The yard", True),
        ("The gym", False),
    ]
    assert len(api.get("record", review["id"])["items"][0]["answers"]) == 4


@pytest.mark.parametrize(
    ("action", "status"), [("keep", "approved"), ("drop", "pending"), ("edit", "pending")]
)
def test_a_change_voids_an_approval(api, review, approver, action, status):
    approver.post("approve", review["id"], version=1, digest=review["digest"])
    answer = api.decide(action, review, titled(review, "Fire")["key"], **{"field-title": "Alarms"})
    assert answer["status"] == status
    approver.post("apply", review["id"], 200 if status == "approved" else 409, version=2)


@pytest.mark.parametrize(
    "action", ["keep", "drop", "edit", "rewrite", "approve", "apply", "reject"]
)
def test_an_action_on_an_old_view_is_refused_and_names_who_changed_it(
    api, review, approver, action
):
    key = titled(review, "Fire")["key"]
    approver.decide("edit", review, key, **{"field-title": "Alarms"})
    data = {"item": key, "digest": review["digest"], "note": "Shorter", "field-title": "Mine"}
    refusal = api.post(action, review["id"], expect=409, version=1, **data)
    assert (refusal["changed_by"], refusal["version"]) == ("ada", 2)
    assert titled(api.get("review", review["id"]), "Alarms")["decision"] == "open"


def test_an_overtaken_edit_shows_both_versions(api, review, approver):
    key = titled(review, "Fire")["key"]
    approver.decide("edit", review, key, **{"field-title": "Alarms"})
    data = {"item": key, "version": 1, "field-title": "Mine"}
    page = api.client.post(url("edit", review["id"]), data).text
    assert ">Alarms</h2>" in page
    assert 'value="Mine"' in page
    assert 'name="version" value="2"' in page


def test_a_rewrite_sees_the_note_the_old_version_and_its_section(api, review, model):
    old = items(review, "question")[-2]
    script(burn_question())
    api.finish(api.decide("rewrite", review, old["key"], note="Ask for the time."))
    asked = model.requests[-1][1].content
    assert all(part in asked for part in ("Ask for the time.", old["title"], "accident book"))
    new = titled(api.get("review", review["id"]), "For how long should a burn be cooled?")
    assert (new["key"], new["decision"]) == (old["key"], "open")
    assert "<mark>Cool a burn under running water" in new["sources"][0]["html"]


def test_a_rewrite_of_a_chats_item_is_not_sent_the_speaker_notes(api, model, site, scope):
    script(call("propose_lesson", module_id=site.module.pk, title="Alarm", body=RULE), say("Done."))
    files = upload(deck().data, "fire.pptx")
    api.finish(api.post("start", kind="chat", brief="Add a lesson.", files=files))
    Proposals(scope).submit(id := Proposal.objects.get().pk)
    review = api.get("review", id)
    script(call("propose_lesson", body="Use the north door."))

    api.finish(api.decide("rewrite", review, titled(review, "Alarm")["key"], note="Shorter"))

    asked = model.requests[-1][1].content
    assert (asked.count(RULE), SECRET in asked) == (2, False)


def test_a_failed_rewrite_keeps_the_item_and_the_note(api, review):
    script(DriverError("Overloaded."), call("propose_lesson", body="Use the north door."))
    run = api.finish(api.decide("rewrite", review, titled(review, "Fire")["key"], note="Shorter"))
    assert (run["status"], run["brief"]) == ("failed", "Shorter")
    assert api.get("review", review["id"])["digest"] == review["digest"]
    api.finish(api.post("start_run", run["id"]))
    assert "Use the north door." in titled(api.get("review", review["id"]), "Fire")["body_html"]


def test_a_rewrite_never_overwrites_an_edit_made_while_the_model_wrote(review, scope):
    key, python = titled(review, "Fire")["key"], Review(scope, review["id"])

    def slow(messages, tools):
        python.edit(key, 1, {"body": "By hand."})
        return call("propose_lesson", body="By the model.")

    with pytest.raises(Conflict, match="changed while it was being rewritten"):
        python.rewrite(key, "Shorter", ScriptedDriver(slow))


def test_a_later_revision_leaves_a_reviewers_edit_alone(api, review):
    api.decide("edit", review, titled(review, "Fire")["key"], **{"field-body": "Use any door."})
    api.apply(review)
    run = api.revise(school.Course.objects.get(), HANDBOOK.replace("2 hours", "3 hours"))
    assert [i["title"] for i in items(api.get("review", run["proposal"]), "lesson")] == [
        "The lathe"
    ]


def test_python_callers_who_ask_for_permission_checks_get_them(review, make_user):
    with pytest.raises(ScopeError, match="Only the author or an approver"):
        Review(Scope.person(make_user("pupil")), review["id"], check_permissions=True)

"""What each person has seen of each item, and what they are told of one another's changes."""

import re
from html import unescape

import pytest

from teachers_aid import ChangeOperation, Proposals, Scope
from teachers_aid.errors import Conflict
from teachers_aid.models import Proposal, ProposedOperation
from teachers_aid.proposals.review import Review
from tests.hosts.school import models as school
from tests.support import plan_of
from tests.web.support import Api, small_course, url

create = ChangeOperation.create


@pytest.fixture
def review(propose):
    return propose(*small_course())


def decisions(api, review):
    return {item["key"]: item["decision"] for item in api.get("review", review["id"])["items"]}


def keep_all(api, review):
    for key in decisions(api, review):
        api.post("keep", review["id"], item=key, version=1)


def change_the_key(api, review):
    api.decide("edit", review, "q1", answer=["Walk", "Run"], correct=1)


def test_a_change_reopens_an_item_for_everyone_else(api, approver, review):
    keep_all(api, review)
    assert "Every item has been looked at" in api.page("approve", review["id"])

    change_the_key(approver, review)
    api.decide("edit", review, "l2", **{"field-title": "Bells"})

    assert [key for key, each in decisions(api, review).items() if each == "open"] == ["q1"]
    assert decisions(approver, review)["q1"] == "kept"
    page = api.page("approve", review["id"])
    assert "Every item has been looked at" not in page
    assert "1 change that you have not seen" in page
    assert "<strong>ada</strong> edited an item" in page
    assert "Walk (<del>right</del><ins>wrong</ins>)" in page

    api.decide("keep", review, "q1")
    assert api.get("approve", review["id"])["changes"] == []


def test_the_approver_is_told_of_every_change_that_still_counts(api, approver, review):
    approver.decide("edit", review, "l1", **{"field-title": "Doors"})
    approver.decide("edit", review, "l2", **{"field-title": "Bells"})
    approver.decide("drop", review, "l2")
    approver.decide("drop", review, "t")

    changes = api.get("approve", review["id"])["changes"]

    assert [(each["action"], each["item"]) for each in changes] == [
        ("edited", "l1"),
        ("dropped", "l2"),
        ("dropped", "t"),
    ]


def test_a_keep_is_the_keepers_own_and_stands_in_nobodys_way(api, approver, review):
    digest = api.get("review", review["id"])["digest"]
    approver.post("keep", review["id"], item="l1", version=1)

    lesson = api.get("review", review["id"])["items"][2]
    assert (lesson["decision"], lesson["read_by"]) == ("open", ["ada"])
    assert api.post("keep", review["id"], item="l1", version=1)["counts"]["kept"] == 1
    assert api.post("approve", review["id"], version=1, digest=digest)["status"] == "approved"


def test_a_conflict_is_by_item_and_names_all_that_changed(api, approver, review):
    change_the_key(approver, review)
    approver.decide("drop", review, "l2")
    approver.decide("keep", review, "l1")

    api.post("keep", review["id"], item="l1", version=1)
    refusal = api.post("keep", review["id"], 409, item="q1", version=1)

    told = "ada edited an item: How do you leave?; ada dropped an item: Alarms."
    assert refusal["error"].endswith(told)
    assert [each["item"] for each in refusal["changes"]] == ["q1", "l2"]


def test_no_answer_hands_out_a_version_that_passes_for_having_seen_a_change(api, approver, review):
    change_the_key(approver, review)

    answer = api.post("drop", review["id"], item="l1", version=1)

    assert (answer["version"], answer["changes"][0]["item"]) == (1, "q1")
    api.post("keep", review["id"], item="l1", version=answer["version"])
    api.post("keep", review["id"], 409, item="q1", version=answer["version"])


def test_a_drop_of_its_container_hides_no_change_of_an_item(api, approver, review):
    change_the_key(approver, review)
    for action in ("drop", "keep"):
        api.post(action, review["id"], item="t", version=1)

    api.post("keep", review["id"], 409, item="q1", version=1)
    assert [each["item"] for each in api.get("approve", review["id"])["changes"]] == ["q1"]


def test_saving_again_after_a_conflict_saves_only_what_the_person_changed(api, approver, review):
    form = api.get("edit", review["id"], item="l1")["fields"] | {"item": "l1", "version": 1}
    approver.decide("edit", review, "l1", **{"field-body": "Use the north door."})

    refused = api.client.post(url("edit", review["id"]), form | {"field-title": "Doors"})
    again = refused.context["form"]
    sent = {name: again[name].value() for name in again.fields}
    api.post("edit", review["id"], **sent, item="l1", version=refused.context["version"])

    assert refused.status_code == 409
    api.apply(review)
    assert school.Lesson.objects.get(title="Doors").body == "Use the north door."


def test_an_older_proposals_keeps_hold_until_the_item_changes(api, approver, review):
    ProposedOperation.objects.update(decision="kept")
    assert set(decisions(api, review).values()) == {"kept"}

    change_the_key(approver, review)

    assert decisions(api, review)["q1"] == "open"


def test_a_digest_is_of_the_proposal_as_it_was_fetched(scope):
    proposals, plan = Proposals(scope), plan_of(create("course", {"title": "Seen"}))
    id = proposals.create(plan).pk
    looked_at, never_looked_at = proposals.find(id), proposals.find(id)
    digest = looked_at.digest
    plan.add(create("course", {"title": "Added later"}))
    proposals.save_draft(id, plan, version=1)

    assert looked_at.digest == digest
    for proposal in (looked_at, never_looked_at):
        with pytest.raises(Conflict):
            proposals.approve(id, proposal.digest)
    looked_at.refresh_from_db()
    Review(scope, id).keep("op1", 2)
    assert proposals.approve(id, looked_at.digest).status == "approved"


def test_a_plan_that_its_author_changes_is_reopened(scope):
    proposals, plan = Proposals(scope), plan_of(create("course", {"title": "Seen"}))
    review = Review(scope, id := proposals.create(plan).pk)
    plan.operations[0].attributes["title"] = "Other"
    proposals.save_draft(id, plan, version=1)

    with pytest.raises(Conflict):
        review.keep("op1", 1)


@pytest.mark.parametrize(("rule", "status"), [("never", 200), ("live", 200), ("always", 403)])
def test_a_second_approver_is_needed_as_the_setting_says(api, review, configure, rule, status):
    configure(SECOND_APPROVER=rule)
    api.apply(review, expect=status)


def test_a_second_approver_neither_wrote_nor_edited_it(
    api, approver, propose, site, configure, make_user
):
    configure(SECOND_APPROVER="live")
    school.Course.objects.update(is_published=True)
    review = propose(
        ChangeOperation.update("lesson", site.lesson.pk, {"body": "Run."}),
        create("course", {"title": "Spare"}),
    )
    head = Api(make_user("head", "school.*", "teachers_aid.approve_proposal"))
    approver.decide("edit", review, "op1", **{"field-body": "Dash."})
    head.decide("drop", review, "op2")

    for writer in (api, approver):
        page = writer.page("approve", review["id"])
        assert "someone else has to approve it" in page
        assert "Approve and apply" not in page
        writer.apply(review, expect=403, allow_live=1)
    head.apply(review, allow_live=1)

    undo = head.post("undo", review["id"])
    head.apply(undo, expect=403, allow_live=1)
    api.apply(undo, allow_live=1)


def test_an_undo_is_proposed_by_whoever_asked_and_marks_the_original(api, approver, review):
    api.apply(review)
    undo = approver.post("undo", review["id"])
    assert undo["author"] == "ada"

    approver.apply(undo)

    assert "Proposed by</dt><dd>ada" in api.page("record", undo["id"])
    assert "has since been undone" in api.page("record", review["id"])
    assert re.findall(r'"badge \w+">(\w+)', api.page("proposals")) == ["Applied", "Undone"]


def test_an_undo_of_an_undo_puts_the_original_back_in_force(api, propose, site):
    review = propose(ChangeOperation.update("lesson", site.lesson.pk, {"body": "Run."}))
    for _ in range(3):
        api.apply(review)
        review = api.post("undo", review["id"])

    standings = [each.standing for each in Proposal.objects.order_by("pk")]
    assert standings == ["applied", "undone", "applied", "pending"]


def test_an_author_withdraws_and_anyone_else_rejects(api, approver, propose):
    own, other = (propose(*small_course())["id"] for _ in range(2))
    api.post("reject", own, version=1)
    approver.post("reject", other, version=1)

    assert "Withdrawn by teacher." in api.page("review", own)
    assert "Rejected" not in api.page("record", own)
    assert "Rejected by ada." in api.page("review", other)


def test_a_proposal_is_called_after_its_course_as_that_is_now(api, scope):
    plan = plan_of(*small_course())
    plan.summary = "Fire safety"
    named, unnamed = (Proposals(scope).create(each) for each in (plan, plan_of(*small_course())))
    for proposal in (named, unnamed):
        api.decide("edit", {"id": proposal.pk}, "c", **{"field-title": "Fire drill"})
    api.decide("drop", {"id": unnamed.pk}, "t")

    assert [each["summary"] for each in api.get("proposals")["proposals"]] == [
        "Create course “Fire drill”, and 4 more",
        "Fire drill",
    ]


def test_a_growing_plan_is_called_after_what_it_holds_now(scope):
    proposals = Proposals(scope)
    id = proposals.start().pk
    plan = proposals.save_draft(id, plan_of(create("course", {"title": "First"}))).plan
    for title in ("Second", "Third"):
        plan.operations[0].attributes["title"] = title
        assert proposals.save_draft(id, plan).summary == f"Create course “{title}”"


def test_times_say_their_zone(api, review, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    api.apply(review)
    record = unescape(api.page("record", review["id"]))
    assert len(re.findall(r"(?:[ap]\.m\.|noon|midnight) JST", record)) == 6


def test_a_program_that_keeps_an_item_is_not_a_person_reading_it(api, review):
    Review(Scope.system(), review["id"]).keep("l1", 1)
    assert api.get("review", review["id"])["assurance"]["read"] == 0

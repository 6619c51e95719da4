"""A reviewer sees all that would be written, and no stored value that they may not view."""

import html
import re
from io import StringIO

import pytest
from django.core.management import call_command

from teachers_aid import ChangeOperation
from teachers_aid.models import Proposal, ProposalEvent, ProposedOperation
from tests.hosts.school import models as school
from tests.web.support import Api, titled, url

create, update, delete = ChangeOperation.create, ChangeOperation.update, ChangeOperation.delete

PAGES = ("review", "record", "approve", "edit", "rewrite", "preview")


def test_a_new_answer_stands_where_learners_will_see_it(api, propose, site):
    site.question.options.update(order=2)
    first = {"question": site.question.pk, "text": "The roof", "order": 1}
    review = propose(
        update("question", site.question.pk, {"prompt": "Where?"}, key="q"),
        create("question_option", first, part_of="q"),
    )
    [question] = api.get("review", review["id"])["items"]

    assert question["answers"][0]["html"] == "The roof"
    assert "<dt>Position" not in api.page("review", review["id"])


def test_two_changes_to_one_answer_are_both_shown(api, propose, site):
    review = propose(
        update("question", site.question.pk, {"prompt": "Where?"}, key="q"),
        update("question_option", site.wrong.pk, {"is_correct": True}, part_of="q"),
        update("question_option", site.wrong.pk, {"text": "The gym"}, part_of="q"),
    )
    [question] = api.get("review", review["id"])["items"]
    assert question["answers"][1] == {
        "html": "The <del>canteen</del><ins>gym</ins>",
        "is_correct": True,
        "is_removed": False,
    }


def test_the_confirmation_names_what_a_plan_tucks_into_another_item(api, propose, site):
    school.Course.objects.update(is_published=True)
    review = propose(
        create("course", {"title": "Harmless"}, key="c"),
        update("lesson", site.lesson.pk, {"body": "Run."}, part_of="c"),
        delete("test", site.test.pk, part_of="c"),
    )
    page = api.page("approve", review["id"])
    assert "Adds 1 course. Changes 1 lesson. Deletes 1 test." in page
    assert "<li>Delete test “Fire test”" in page
    assert "<li>Update lesson “Exits”</li>" in page
    assert "<li>Create course" not in page


def test_answers_are_not_counted_apart_from_their_question(api, review):
    effects = "Adds 1 course, 2 modules, 4 lessons, 2 tests, 8 questions."
    assert effects in api.page("approve", review["id"])


@pytest.mark.parametrize("hidden", ["<!-- Call 555 -->", "[note]: # (Call 555)"])
def test_words_that_rendering_leaves_out_are_shown_too(api, propose, site, hidden):
    values = {"title": "Exits", "module": site.module.pk, "body": f"Walk.\n\n{hidden}"}
    assert "Call 555" in api.page("review", propose(create("lesson", values))["id"])


def test_an_edit_never_lands_on_a_part_that_comes_before_its_lead(api, propose, site):
    review = propose(
        update("lesson", site.lesson.pk, {"body": "Run."}, part_of="c"),
        create("course", {"title": "Late"}, key="c"),
    )
    assert url("edit", review["id"]) not in api.page("review", review["id"])
    api.decide("edit", review, "c", expect=400, **{"field-title": "Other"})


def test_an_item_says_where_it_goes_when_its_parent_is_not_on_the_page(api, review):
    assert "· in module" not in api.page("review", review["id"])
    api.decide("keep", review, titled(review, "Fire")["key"])
    assert "· in module “Emergencies”" in api.page("review", review["id"], show="kept")


def test_the_next_page_of_open_items_skips_none(api, review, monkeypatch):
    monkeypatch.setattr("teachers_aid.web.listing.ITEMS_PER_PAGE", 2)
    page = api.page("review", review["id"], show="open")
    link = html.unescape(re.search('rel="next" href="([^"]*)"', page)[1])
    for item in review["items"][:2]:
        api.decide("keep", review, item["key"])
    cards = api.client.get(url("review", review["id"]) + link).context["cards"]
    assert cards[0].item.key == review["items"][2]["key"]


def test_the_record_says_that_a_dropped_item_came_back(api, review):
    for action in ("drop", "keep"):
        api.decide(action, review, titled(review, "Fire")["key"])
    history = api.get("record", review["id"])["history"]
    assert [event["action"] for event in history] == ["created", "dropped", "restored"]


@pytest.mark.parametrize(
    "permissions", [(), ("school.view_question",), ("school.view_option",)], ids=str
)
def test_a_stored_key_needs_the_view_permissions(propose, site, make_user, permissions):
    review = propose(update("question", site.question.pk, {"explanation": "It is near."}))
    head = Api(make_user("head", "teachers_aid.approve_proposal", *permissions))
    for name in ("review", "record"):
        for shown in (head.page(name, review["id"]), str(head.get(name, review["id"]))):
            assert "It is near." in shown
            assert "car park" not in shown
    for name in ("edit", "rewrite"):
        head.get(name, review["id"], expect=403, item="op1")
        head.decide(name, review, "op1", expect=403, prompt="Why?", note="Shorter")


def test_without_the_view_permission_only_new_values_are_shown(propose, site, make_user):
    review = propose(update("lesson", site.lesson.pk, {"body": ""}), delete("test", site.test.pk))
    head = Api(make_user("head", "teachers_aid.approve_proposal"))
    page = head.page("review", review["id"])
    assert '<dt>Body</dt><dd class="diff" dir="auto">(empty)' in page
    for shown in (page, str(head.get("review", review["id"]))):
        assert not re.search("Walk|Where do we meet|car park", shown)


def test_every_default_that_would_be_written_is_shown(api, propose, configure):
    configure(course={"defaults": {"enrolment_key": "open", "summary": str}})
    page = api.page("review", propose(create("course", {"title": "Fire"}))["id"])

    shown = re.findall(r"<dt>([^<]*) \(the site’s default\)</dt><dd[^>]*>([^<]*)", page)
    assert dict(shown) == {
        "Level": "Basic",
        "Enrolment key": "open",
        "Summary": "Worked out by the site",
    }


def test_line_endings_are_no_difference(api, propose, site):
    school.Lesson.objects.update(body="Walk.\r\nWait.\r\nReport.")
    review = propose(update("lesson", site.lesson.pk, {"body": "Walk.\nStay.\nReport."}))

    [lesson] = api.get("review", review["id"])["items"]
    assert lesson["diff_html"] == "Walk.\n<del>Wait</del><ins>Stay</ins>.\nReport."


def test_no_direction_override_reaches_a_page_or_the_terminal(api, propose, site):
    school.Module.objects.update(title="Fire\u202e")
    school.Lesson.objects.update(body="Walk &#x202e;21\u202e metres.")
    review = propose(
        update("lesson", site.lesson.pk, {"title": "Doors"}), delete("question", site.question.pk)
    )
    api.decide("edit", review, "op1", **{"field-title": "Typed\u202e"})
    # As an older version stored them.
    Proposal.objects.update(summary="Old\u202e", needs_action=["Old\u2067"])
    ProposalEvent.objects.update(detail="Old\u202e")
    id, terminal = review["id"], StringIO()
    call_command("teachers_aid", "show", id, stdout=terminal)

    shown = [terminal.getvalue(), str(api.get("review", id)).encode().decode("unicode_escape")]
    shown += [api.page(name, id, item="op1", page=2) for name in PAGES]
    admin = "/admin/teachers_aid/proposal/"
    shown += [api.client.get(page).text for page in (admin, f"{admin}{id}/change/")]
    assert [text for text in shown if re.search("[\u202a-\u202e\u2066-\u2069]", text)] == []
    api.apply(review)
    assert school.Lesson.objects.get().title == "Typed"


def test_an_approval_of_text_with_an_override_still_applies_without_it(api, propose, scope):
    id = propose(create("course", {"title": "Fire"}))["id"]
    row = ProposedOperation.objects.get()
    row.data["attributes"]["title"] = "Fire \u202e21"
    row.save()
    Proposal.objects.update(status="approved", approved_digest=Proposal.objects.get().digest)

    assert url("apply", id) in api.page("approve", id)
    api.post("apply", id, version=1)

    assert school.Course.objects.get().title == "Fire 21"

import re

import pytest
from django.urls import reverse

from teachers_aid import ChangeOperation, Proposals, Scope, TeachersAid
from teachers_aid.models import Proposal
from teachers_aid.plan import Citation, Flag
from teachers_aid.proposals.review import Review
from teachers_aid.testing import ScriptedDriver
from tests.hosts.school import models as school
from tests.support import diligent, host_rows, markdown, plan_of
from tests.web.support import read_twice

LIST = "/admin/teachers_aid/proposal/"
pytestmark = pytest.mark.urls("tests.admin.plain_urls")


def tenant_from_header(request):
    return request.headers.get("X-Tenant")


def page_of(proposal):
    return f"{LIST}{proposal.pk}/change/"


def hidden_fields(response):
    fields = {}
    for name, value in re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', response.text):
        fields.setdefault(name, []).append(value)
    return fields


def status(proposal):
    return Proposal.objects.get(pk=proposal.pk).status


def propose(*operations, scope=None, approved=False):
    proposal = Proposals(scope or Scope.system()).create(plan_of(*operations))
    if approved:
        Proposals(Scope.shell("ada")).approve(proposal.pk, proposal.digest)
    return proposal


def new_course(title="Welding", **options):
    return propose(ChangeOperation.create("course", {"title": title}), **options)


@pytest.fixture
def browser(client, teacher):
    def act(action, *proposals, **more):
        selected = [proposal.pk for proposal in proposals]
        data = {"action": action, "index": 0, "_selected_action": selected, **more}
        return client.post(LIST, data, follow=True)

    def press(action, proposal, **more):
        data = {**hidden_fields(client.get(page_of(proposal))), "action": action, **more}
        return client.post(page_of(proposal), data, follow=True)

    client.force_login(teacher)
    client.act, client.press = act, press
    return client


@pytest.fixture
def live_edit(site):
    school.Course.objects.update(is_published=True)
    return propose(ChangeOperation.update("lesson", site.lesson.pk, {"body": "Go."}), approved=True)


def test_a_draft_is_shown_approved_applied_and_undone_from_its_page(browser, scope):
    result = TeachersAid(scope, ScriptedDriver(diligent, designs=False)).draft(
        [markdown()], questions=1
    )
    proposal = Proposals(scope).create(result.plan, coverage=result.coverage)

    page = browser.get(page_of(proposal)).text
    assert "Create lesson “The lathe” in module “Machines”" in page
    assert "<strong>start the lathe ✓ correct</strong>" in page
    assert "Source (handbook.md, " in page
    assert f"Coverage: {result.coverage}" in page

    browser.press("approve", proposal)
    assert not school.Course.objects.exists()
    assert "<td>teacher</td><td>applied it</td>" in browser.press("apply", proposal).text
    assert not school.Course.objects.get().is_published

    assert "Its undo is proposal" in browser.press("undo", proposal).text
    assert proposal.undone_by.get().status == "pending"


def test_approving_from_the_list_shows_the_plans_first(browser):
    first, second = new_course("Welding"), new_course("Soldering")

    confirmation = browser.act("approve", first, second)
    assert "Create course “Soldering”" in confirmation.text
    assert status(first) == "pending"

    browser.post(LIST, hidden_fields(confirmation))
    browser.act("apply", first, second)
    assert school.Course.objects.count() == 2


def test_a_plan_that_changed_after_it_was_shown_is_not_approved(browser):
    proposal = new_course()
    shown = hidden_fields(browser.act("approve", proposal))
    row = proposal.operations.get()
    row.data["attributes"]["title"] = "Something else"
    row.save()

    assert "has changed since you saw it" in browser.post(LIST, shown, follow=True).text
    assert "has changed" in browser.act("approve", proposal, confirmed="yes").text
    assert status(proposal) == "pending"


def test_only_approved_plans_are_applied(browser):
    pending, rejected, approved = new_course("A"), new_course("B"), new_course("C", approved=True)
    browser.act("reject", rejected)

    page = browser.act("apply", pending, rejected, approved).text

    assert [course.title for course in school.Course.objects.all()] == ["C"]
    assert "is pending, not approved" in page
    assert "is rejected, not approved" in page


def test_live_changes_need_the_box_ticked_in_the_list(browser, live_edit):
    confirmation = browser.act("apply", live_edit)
    assert 'name="allow_live"' in confirmation.text

    assert "Tick the box" in browser.post(LIST, hidden_fields(confirmation), follow=True).text
    assert status(live_edit) == "approved"

    browser.post(LIST, {**hidden_fields(confirmation), "allow_live": live_edit.pk})
    assert school.Lesson.objects.get().body == "Go."


def test_live_changes_are_confirmed_for_the_plan_that_was_shown(browser, live_edit):
    browser.press("apply", live_edit)
    browser.press("apply", live_edit, allow_live=live_edit.pk, **{f"digest-{live_edit.pk}": "old"})
    assert status(live_edit) == "approved"

    browser.press("apply", live_edit, allow_live=live_edit.pk)
    assert status(live_edit) == "applied"


def test_the_page_has_before_and_after_and_what_a_delete_takes(browser, site):
    proposal = propose(
        ChangeOperation.update("lesson", site.lesson.pk, {"body": "Go."}, reason="Harmless."),
        ChangeOperation.delete("question", site.question.pk),
    )

    page = browser.get(page_of(proposal)).text

    assert "Update lesson “Exits” in module “Fire”" in page
    assert "reason: Harmless." in page
    assert "<del>Walk</del><ins>Go</ins>." in page
    assert "An undo brings what is deleted back unpublished." in page
    assert "Also deleted: question option “The canteen”" in page


def test_a_stale_plan_is_marked_and_changes_nothing(browser, live_edit):
    school.Lesson.objects.update(body="Edited.")
    before = host_rows()

    page = browser.press("apply", live_edit, allow_live=live_edit.pk).text

    assert "This cannot be applied as it stands" in page
    assert host_rows() == before


def test_the_page_opens_on_what_needs_a_person(browser):
    page = browser.get(page_of(Proposals(Scope.system()).create(read_twice()))).text

    order = ["Needs a person (2)", "rings three times", "Left out", "A random sample", "“Exits”"]
    assert sorted(order, key=page.index) == order
    assert "Of 7 items: 2 agreed by a second reading, 0 read by a person, 5 neither." in page


def test_ticked_items_are_kept_or_dropped(browser):
    proposal = Proposals(Scope.system()).create(read_twice())

    assert "Tick the items first." in browser.press("keep", proposal).text
    assert "Kept 2 items." in browser.press("keep", proposal, item=["q2", "l1"]).text
    page = browser.press("drop", proposal, item="l2").text

    assert "Of 7 items: 2 agreed by a second reading, 2 read by a person, 4 neither." in page


def test_an_approver_is_shown_what_others_have_changed(browser):
    proposal = new_course("Welding")
    Review(Scope.shell("bo"), proposal.pk).edit("op1", 1, {"title": "Brazing"})

    page = browser.act("approve", proposal).text

    assert "<strong>bo (shell)</strong> edited an item" in page
    assert "<del>Welding</del><ins>Brazing</ins>" in page


def test_a_second_approver_is_needed_here_too(browser, scope, configure):
    configure(SECOND_APPROVER="always")
    own = new_course(scope=scope)

    assert 'value="approve"' not in browser.get(page_of(own)).text
    browser.press("approve", own)
    assert status(own) == "pending"


def test_a_double_click_reports_no_failure(browser):
    proposal = new_course()
    for action in ("approve", "apply", "undo"):
        pages = [browser.press(action, proposal).text for _ in range(2)]
        assert not any('class="error"' in page for page in pages)
    assert (school.Course.objects.count(), Proposal.objects.count()) == (1, 2)


def test_all_text_is_escaped(browser):
    tag = "<u>x</u>"
    notes = {"reason": tag, "citations": [Citation(tag, tag, tag)], "flags": [Flag(tag, tag)]}
    plan = plan_of(ChangeOperation.create("course", {"title": tag, "summary": tag}, **notes))
    plan.needs_action.append(tag)
    proposal = Proposals(Scope.system()).create(plan)

    pages = [browser.get(LIST), browser.act("approve", proposal), browser.press("reject", proposal)]

    for page in pages:
        assert "&lt;u&gt;x" in page.text
        assert "<u>" not in page.text


def test_deciding_needs_the_approve_permission(browser, make_user):
    author = make_user("ada", "teachers_aid.add_proposal", "school.*", is_staff=True)
    proposal = new_course(scope=Scope.person(author), approved=True)
    browser.force_login(author)

    assert 'value="apply"' not in browser.get(page_of(proposal)).text
    assert browser.press("apply", proposal).status_code == 403
    browser.act("apply", proposal)
    assert status(proposal) == "approved"


def test_deciding_and_seeing_stored_values_need_the_hosts_permissions(
    browser, make_user, live_edit
):
    browser.force_login(make_user("ada", "teachers_aid.approve_proposal", is_staff=True))

    page = browser.press("apply", live_edit, allow_live=live_edit.pk).text

    assert "school.change_lesson" in page
    assert "Walk." not in page
    assert status(live_edit) == "approved"


def test_staff_without_a_permission_see_nothing(browser, make_user):
    proposal = new_course()
    browser.force_login(make_user("ada", is_staff=True))

    assert [browser.get(url).status_code for url in (LIST, page_of(proposal))] == [403, 403]


def test_another_authors_proposal_is_not_found(browser, make_user):
    proposal = new_course()
    browser.force_login(make_user("ada", "teachers_aid.view_proposal", is_staff=True))

    assert browser.get(page_of(proposal)).status_code == 404
    assert "Welding" not in browser.get(LIST).text


def test_another_tenants_proposal_is_not_found(browser, configure):
    configure(TENANT_FROM_REQUEST=f"{__name__}.tenant_from_header")
    proposal = new_course(scope=Scope.system("north"))

    assert browser.get(page_of(proposal), headers={"X-Tenant": "north"}).status_code == 200
    assert browser.get(page_of(proposal), headers={"X-Tenant": "south"}).status_code == 404
    browser.act("reject", proposal)
    assert status(proposal) == "pending"


def test_not_even_a_superuser_adds_edits_or_deletes(admin_client):
    proposal = new_course()

    for url in (f"{LIST}add/", page_of(proposal), f"{LIST}{proposal.pk}/delete/"):
        assert admin_client.post(url, {"status": "approved", "post": "yes"}).status_code == 403
    assert status(proposal) == "pending"


def test_the_workspace_is_linked_where_it_is_installed(browser, settings):
    proposal = new_course()
    assert "Review item by item" not in browser.get(page_of(proposal)).text

    settings.ROOT_URLCONF = "tests.urls"
    review = reverse("teachers_aid:review", args=[proposal.pk])
    assert f'href="{review}"' in browser.get(page_of(proposal)).text

from io import StringIO

import pytest
from django.core.management import call_command

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier, Proposals, Scope, signals
from teachers_aid.errors import (
    AlreadyApplied,
    Conflict,
    LiveContentError,
    NotFound,
    PlanError,
    ProposalError,
    ScopeError,
)
from teachers_aid.models import ProposedOperation
from teachers_aid.proposals.review import Review
from tests.hosts.school import models as school
from tests.support import host_rows, plan_of

create, update = ChangeOperation.create, ChangeOperation.update


def new_course(title="Fractions"):
    return plan_of(
        create("course", {"title": title, "is_published": True}, "c1"),
        create("module", {"title": "Halves", "course": "$c1"}, "m1"),
    )


@pytest.fixture
def proposals(scope):
    return Proposals(scope)


@pytest.fixture
def approved(proposals):
    def approved(plan):
        proposal = proposals.create(plan)
        return proposals.approve(proposal.id, proposal.digest)

    return approved


def test_a_plan_applies_once_unpublished_and_gives_its_ids(scope):
    plan = new_course()

    refs = PlanApplier(scope).apply(plan)

    module = school.Module.objects.get()
    assert refs == {"c1": module.course_id, "m1": module.pk}
    assert not module.course.is_published
    with pytest.raises(AlreadyApplied, match="already applied"):
        PlanApplier(scope).apply(ChangePlan.from_dict(plan.to_dict()))


def test_an_unresolvable_reference_fails_the_whole_plan_and_names_the_operation(scope):
    plan = new_course()
    plan.add(create("lesson", {"title": "One", "module_id": "$m2"}))

    with pytest.raises(PlanError, match=r"Operation 3 \(create lesson\).*'\$m2'"):
        PlanApplier(scope).apply(plan)
    assert not school.Course.objects.exists()

    plan.operations[2].attributes["module_id"] = "$m1"
    assert PlanApplier(scope).apply(plan)


def test_a_proposal_records_who_did_what_and_what_resulted(make_user):
    author, head = make_user("author"), make_user("head", "teachers_aid.approve_proposal")
    proposal = Proposals(Scope.person(author)).create(new_course())
    reviewing = Proposals(Scope.person(head))

    reviewing.approve(proposal.id, proposal.digest)
    refs = reviewing.apply(proposal.id)

    proposal.refresh_from_db()
    assert (proposal.status, proposal.approved_by) == ("applied", "head")
    assert list(proposal.events.values_list("action", "actor_name")) == [
        ("created", "author"),
        ("approved", "head"),
        ("applied", "head"),
    ]
    row = proposal.operations.first()
    assert (row.result_id, row.after["slug"]) == (refs["c1"], "fractions")


def test_only_an_approved_proposal_applies_and_only_once(proposals):
    proposal = proposals.create(new_course())
    with pytest.raises(ProposalError, match="is pending, not approved"):
        proposals.apply(proposal.id)

    proposals.approve(proposal.id, proposal.digest)
    proposals.apply(proposal.id)
    for action in (proposals.apply, proposals.reject):
        with pytest.raises(AlreadyApplied):
            action(proposal.id)


def test_a_rejected_proposal_stays_rejected(proposals, approved):
    proposal = proposals.reject(approved(new_course()).id)

    with pytest.raises(ProposalError, match="is rejected"):
        proposals.approve(proposal.id, proposal.digest)
    with pytest.raises(ProposalError, match="is rejected"):
        proposals.apply(proposal.id)


@pytest.mark.parametrize("program", [lambda user: Scope.system(), Scope.acting_for])
def test_only_a_person_can_approve(proposals, teacher, program):
    proposal = proposals.create(new_course())

    with pytest.raises(ScopeError, match="Only a person"):
        Proposals(program(teacher)).approve(proposal.id, proposal.digest)


def test_an_approval_needs_the_digest_of_what_is_stored(proposals):
    proposal, other = proposals.create(new_course()), proposals.create(new_course("Other"))

    with pytest.raises(Conflict):
        proposals.approve(proposal.id, other.digest)


def test_an_operation_changed_after_approval_is_not_applied(proposals, approved):
    proposal = approved(new_course())
    row = ProposedOperation.objects.first()
    row.data["attributes"]["title"] = "Swapped"
    row.save()

    with pytest.raises(Conflict):
        proposals.apply(proposal.id)
    assert not school.Course.objects.exists()
    assert proposals.find(proposal.id).status == "pending"


def test_publishing_after_approval_calls_for_a_new_review(proposals, approved, site):
    proposal = approved(plan_of(update("lesson", site.lesson.pk, {"title": "Doors"})))
    school.Course.objects.update(is_published=True)

    with pytest.raises(Conflict, match="Review it again"):
        proposals.apply(proposal.id, allow_live=True)

    proposal = proposals.find(proposal.id)
    assert proposal.plan.operations[0].live
    proposals.approve(proposal.id, proposal.digest)
    with pytest.raises(LiveContentError):
        proposals.apply(proposal.id)
    proposals.apply(proposal.id, allow_live=True)
    assert school.Lesson.objects.get().title == "Doors"


def test_what_json_says_about_an_operation_is_not_believed(proposals, site):
    school.Course.objects.update(is_published=True)
    said = {"description": "Fix a typo", "live": False, "cascade": []}
    delete = {"action": "delete", "entity": "test", "id": site.test.pk, **said}

    [operation] = proposals.create(ChangePlan.from_dict({"operations": [delete]})).plan.operations

    assert (operation.live, len(operation.cascade)) == (True, 3)
    assert operation.description.startswith("Delete test “Fire test”")


def test_a_failed_apply_changes_nothing_and_can_be_tried_again(proposals, approved, site):
    proposal = approved(plan_of(update("lesson", site.lesson.pk, {"title": "Doors"})))
    school.Lesson.objects.update(body="Run.")
    before = host_rows()

    with pytest.raises(PlanError, match="changed since this was proposed: body"):
        proposals.apply(proposal.id)

    assert host_rows() == before
    school.Lesson.objects.update(body="Walk.")
    proposals.apply(proposal.id)


def test_anothers_proposal_is_not_found_word_for_word(make_user):
    proposal = Proposals(Scope.person(make_user("author"), "north")).create(new_course())
    head = make_user("head", "teachers_aid.approve_proposal")
    outsiders = [
        Scope.person(make_user("colleague"), "north"),
        Scope.person(head, "south"),
        Scope.person(head),
        Scope.acting_for(head, "north"),
    ]

    messages = set()
    for outsider in outsiders:
        for id in (proposal.id, 999, "x", 10**30):
            with pytest.raises(NotFound) as refusal:
                Proposals(outsider).reject(id)
            messages.add(str(refusal.value))

    assert len(messages) == 1
    assert Proposals(Scope.person(head, "north")).find(proposal.id) == proposal


def test_a_door_demands_the_approval_permission_and_the_hosts_own(make_user):
    def approve(user):
        proposals = Proposals(Scope.person(user), check_permissions=True)
        proposal = proposals.create(new_course())
        return proposals.approve(proposal.id, proposal.digest)

    with pytest.raises(ScopeError, match="approve_proposal"):
        approve(make_user("author", "school.*"))
    with pytest.raises(ScopeError, match=r"not have: school\.add_module\.$"):
        approve(make_user("head", "teachers_aid.*", "school.add_course"))


def test_a_drafting_proposal_grows_and_keeps_its_keys(proposals):
    proposal, plan = proposals.start("Chat"), new_course()
    with pytest.raises(ProposalError, match="Nothing has been proposed"):
        proposals.submit(proposal.id)
    proposals.save_draft(proposal.id, plan)
    first = list(proposal.operations.values_list("pk", "key"))

    plan.add(create("lesson", {"title": "One", "module_id": "$m1"}))
    proposals.save_draft(proposal.id, plan)

    rows = list(proposal.operations.all())
    assert [(row.pk, row.key) for row in rows[:2]] == first
    assert list(rows[2].needs.all()) == [rows[1]]
    assert proposals.submit(proposal.id).status == "pending"


@pytest.mark.parametrize("gains", [True, False])
def test_an_item_that_gains_or_loses_a_part_has_to_be_read_again(proposals, scope, gains):
    plan = new_course()
    part = create("lesson", {"title": "One", "module_id": "$m1"}, part_of=plan.operations[1].key)
    if not gains:
        plan.add(part)
    proposal = proposals.create(plan)
    version = Review(scope, proposal.id).keep(part.part_of, 1).proposal.version
    plan.add(part) if gains else plan.operations.pop()

    proposals.save_draft(proposal.id, plan, version=version)

    assert proposal.operations.get(key=part.part_of).decision == "open"
    assert proposal.events.last().along == [part.part_of]


def test_signals_are_sent_after_the_commit(proposals, django_capture_on_commit_callbacks):
    heard = []

    def listen(signal, proposal, **sent):
        heard.append((signal, sorted(sent.get("refs", ()))))

    names = ("created", "approved", "applied", "created", "rejected")
    expected = [getattr(signals, f"proposal_{name}") for name in names]
    for signal in expected:
        signal.connect(listen)

    with django_capture_on_commit_callbacks(execute=True):
        proposal = proposals.create(new_course())
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)
        proposals.reject(proposals.create(new_course()).id)
        assert heard == []

    assert [signal for signal, _ in heard] == expected
    assert heard[2][1] == ["c1", "m1"]


def test_the_migrations_match_the_models(db, settings):
    settings.MIGRATION_MODULES = {}
    output = StringIO()

    call_command("makemigrations", "teachers_aid", dry_run=True, stdout=output)

    assert "No changes detected" in output.getvalue()

import datetime
import json
import uuid
from decimal import Decimal

import pytest
from django.contrib.auth.models import AnonymousUser, Group

import teachers_aid
from teachers_aid import Attachment, ChangeOperation, ChangePlan, Message, Scope, ToolCall
from teachers_aid.errors import PlanError, ScopeError
from teachers_aid.plan import Citation
from tests.support import plan_of


def through_json(value):
    return json.loads(json.dumps(value.to_dict()))


def test_all_five_actions_go_to_json_and_back():
    cited = [Citation("a.docx", "page 2", "Wear goggles.")]
    plan = plan_of(
        ChangeOperation.create("course", {"title": "Café"}, ref="$c1", citations=cited),
        ChangeOperation.update("lesson", 3, {"title": "$500"}, reason="Clearer"),
        ChangeOperation.delete("lesson", 4),
        ChangeOperation.attach("curriculum", 1, "courses", "$c1", {"order": 2}),
        ChangeOperation.detach("curriculum", 1, "courses", 9),
    )

    data = through_json(plan)

    assert ChangePlan.from_dict(data) == plan
    assert (data["count"], data["operations"][0]["ref"]) == (5, "c1")
    assert data["operations"][0]["citations"] == [
        {"source": "a.docx", "location": "page 2", "quote": "Wear goggles."}
    ]


def test_values_that_json_lacks_become_text():
    key = uuid.uuid4()
    values = {"on": datetime.date(2027, 1, 2), "fee": Decimal("1.50")}

    [operation] = through_json(plan_of(ChangeOperation.update("course", key, values)))["operations"]

    assert (operation["id"], operation["attributes"]) == (
        str(key),
        {"on": "2027-01-02", "fee": "1.50"},
    )


def test_json_without_an_id_is_named_by_what_it_does():
    def id_of(**operation):
        return ChangePlan.from_dict({"operations": [{"entity": "course", **operation}]}).id

    first = id_of(action="delete", id=1)

    assert first == id_of(action="delete", id=1, description="Harmless")
    assert first != id_of(action="delete", id=2)


def test_a_null_stands_for_a_key_that_is_absent():
    nulls = dict.fromkeys(["id", "ref", "attributes", "description", "reason", "citations"])
    data = {"id": None, "operations": [{"action": "create", "entity": "course", **nulls}]}

    assert ChangePlan.from_dict(data).operations[0].attributes == {}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "must be a JSON object"),
        ({}, "'operations': Field required"),
        ({"operations": [{"entity": "course"}]}, "operation 1 'action'"),
        ({"operations": [{"action": "publish", "entity": "course"}]}, "'create', 'update'"),
        ({"operations": [{"action": "create", "entity": "x", "atributes": {}}]}, "no such key"),
        ({"operations": [{"action": "create", "entity": "x", "attributes": []}]}, "'attributes'"),
        ({"operations": [], "format": 99}, "newer teachers-aid"),
    ],
)
def test_what_is_not_a_plan_is_refused_with_the_cause(data, cause):
    with pytest.raises(PlanError, match=cause):
        ChangePlan.from_dict(data)


def test_operations_get_keys_of_their_own():
    plan = plan_of(*(ChangeOperation.delete("lesson", id, key="op2") for id in range(3)))

    assert len({operation.key for operation in plan.operations}) == 3


def test_a_scope_goes_to_json_and_back(teacher):
    school = Group.objects.create(name="North")
    scopes = [Scope.person(teacher, school), Scope.acting_for(teacher, 7), Scope.system("north")]

    assert [Scope.from_dict(through_json(scope)) for scope in scopes] == scopes


def test_a_scope_whose_user_is_gone_does_not_become_the_system(teacher):
    data = Scope.person(teacher).to_dict()
    teacher.delete()

    with pytest.raises(ScopeError, match="no longer exists"):
        Scope.from_dict(data)


@pytest.mark.parametrize("user", [None, AnonymousUser()])
def test_a_person_must_be_signed_in(user):
    with pytest.raises(ScopeError, match="signed-in user"):
        Scope.person(user)


def test_messages_go_to_json_and_back():
    messages = [
        Message.user("Hello", [Attachment.from_bytes(b"\x00\xff", "a.pdf")]),
        Message.assistant("", [ToolCall("1", "f", {"x": 1})], state={"signature": "abc"}),
        Message.tool("1", "Recorded."),
    ]

    assert [Message.from_dict(through_json(message)) for message in messages] == messages


@pytest.mark.parametrize("name", teachers_aid.__all__)
def test_each_public_name_is_exported(name):
    assert getattr(teachers_aid, name).__name__ == name

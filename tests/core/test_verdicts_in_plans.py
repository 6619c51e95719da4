import json

from teachers_aid.plan import ChangeOperation, ChangePlan, Difference, SecondReading, digest_of

DISPUTE = SecondReading(
    "disputed", "It says 3.", "Wait 3 minutes.", ("3",), (Difference("changed", "5, not 3."),)
)


def question(name, reading=None):
    return [
        ChangeOperation.create("question", {}, name, key=name, second_reading=reading),
        ChangeOperation.create("question_option", {}, key=f"{name}.1", part_of=name),
    ]


def through_json(plan):
    return ChangePlan.from_dict(json.loads(json.dumps(plan.to_dict())))


def test_a_verdict_in_json_is_not_believed_but_an_objection_is_still_shown():
    plan = ChangePlan(question("a", SecondReading("agreed")) + question("b", DISPUTE))

    agreed, option, disputed, _ = through_json(plan).operations

    assert [agreed.verdict, option.verdict, disputed.verdict] == ["unchecked", None, "unchecked"]
    assert agreed.flags == []
    assert disputed.flags[0].message.endswith("It says 3.")
    assert ChangeOperation.from_dict(plan.operations[0].to_dict()).verdict == "unchecked"


def test_our_own_storage_keeps_the_whole_account():
    stored = json.loads(json.dumps(question("a", DISPUTE)[0].to_dict()))

    assert ChangeOperation.from_stored(stored).second_reading == DISPUTE


def test_a_verdict_is_no_part_of_the_digest():
    assert digest_of(question("a", DISPUTE)) == digest_of(question("a"))


def test_items_that_are_left_out_travel_beside_the_operations_and_keep_their_places():
    plan = ChangePlan([operation for name in "abcde" for operation in question(name)])
    order = [operation.key for operation in plan.operations]

    plan.leave_out({"a", "c", "d"})
    plan = through_json(plan)

    assert [operation.key for operation in plan.operations] == ["b", "b.1", "e", "e.1"]
    assert [operation.key for operation in plan.with_left_out()] == order

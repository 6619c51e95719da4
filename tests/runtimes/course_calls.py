"""One course as a model would draft it, for every runtime to be given the same calls."""

from teachers_aid import Message, TeachersAid
from teachers_aid.testing import ScriptedDriver, call, calls, say

CALLS = [
    ("catalog_overview", {}),
    ("propose_course", {"title": "Welding", "ref": "c1"}),
    ("propose_module", {"course_id": "$c1", "title": "Gas", "ref": "m1"}),
    ("propose_lesson", {"module_id": "$nowhere", "title": "Refused"}),
    ("propose_lesson", {"module_id": "$m1", "title": "Valves", "body": "Close the välve."}),
    ("propose_update", {"entity": "module", "id": "$m1", "attributes": {"title": "Gases"}}),
    ("propose_test", {"module_id": "$m1", "title": "Gas test", "pass_mark": 80, "ref": "t1"}),
    (
        "propose_question",
        {
            "test_id": "$t1",
            "prompt": "Which valve do you close first?",
            "correct_answers": ["Fuel"],
            "wrong_answers": ["Oxygen", "Argon", "Water"],
        },
    ),
]


def operations(plan):
    return plan.to_dict()["operations"]


def from_respond_to(scope):
    batch = calls(*(call(name, **arguments) for name, arguments in CALLS))
    aid = TeachersAid(scope, ScriptedDriver([batch, say("Done.")]))
    expected = operations(aid.respond_to(Message.user("Draft it.")).plan)
    assert len(expected) == 9
    return expected

"""Stores for RUN_DATA to name, and one-line ways to take a turn."""

from teachers_aid import Subagent
from teachers_aid.conf import APPROVALS
from teachers_aid.delegation.run_data import ModelStore, Source
from teachers_aid.testing import ScriptedDriver, call, say
from tests.hosts.branches.models import Response
from tests.hosts.school.models import Answer

ANSWERS = Source(
    "answer",
    Answer,
    description="Answers.",
    fields=["question_id", "text"],
    filters=["question_id"],
)
RESPONSES = Source(
    "response",
    Response,
    description="Responses.",
    fields=["workshop_id", "passed"],
    details=["text"],
    filters=["workshop_id", "passed"],
)
school_store = ModelStore.single_tenant(ANSWERS)
branch_store = ModelStore.scoped_by("workshop__branch", RESPONSES)

ALL_BUT_RUN_DATA = [name for name in APPROVALS if name != "after_run_data"]
READ_ANSWERS = call("run_data_list", kind="answer")
NEW_COURSE = call("propose_course", title="Welding", ref="c1")


def bind(scope, *replies, session="chat-1"):
    return Subagent(ScriptedDriver([*replies, say("Done.")])).bind(session, scope)


def take_turn(scope, *replies, session="chat-1", attachments=()):
    with bind(scope, *replies, session=session) as turn:
        turn.delegate("Do it.", attachments)
    return turn


def run(turn, tool, /, **arguments):
    return next(each for each in turn.tools() if each.name == tool).run(arguments)


def tool_answers(turn):
    return [message.content for message in turn.result.history if message.role == "tool"]

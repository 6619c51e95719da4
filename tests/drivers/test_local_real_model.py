import os

import pytest

from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.tasks import WriteSection
from teachers_aid.drivers.local import LocalDriver
from teachers_aid.quality import check_question

pytestmark = pytest.mark.skipif(
    os.environ.get("TEACHERS_AID_REAL_MODEL") != "1",
    reason="Set TEACHERS_AID_REAL_MODEL=1 to download and run the embedded model.",
)

PASSAGE = """\
## Ladders

You must inspect each ladder before every shift. Report a damaged ladder to the yard manager
within 2 hours.

Only trained staff may use a ladder that is taller than 4 metres.

Ladders must be stored in the north shed when the yard closes.
"""


def test_it_writes_different_well_formed_questions_and_prints_nothing(capfd):
    task = WriteSection("Ladders", PASSAGE, questions=3, types=("multiple_choice",))

    questions = LocalDriver().perform(task).questions

    assert capfd.readouterr().out == ""
    assert len({each.prompt for each in questions}) == 3
    for each in questions:
        assert not any(f.broken for f in check_question(each.prompt, each.correct, each.wrong))
        assert each.correct[0] in each.quote


def test_it_picks_a_tool_and_follows_its_schema():
    def tool(name, description, field):
        return ToolDefinition(
            name, description, {"properties": {field: {"type": "string"}}, "required": [field]}
        )

    tools = [
        tool("catalog_search", "Search the courses.", "query"),
        tool("propose_course", "Create a new course.", "title"),
    ]

    response = LocalDriver().send([Message.user("Create a new course called Fire Safety.")], tools)

    (call,) = response.tool_calls
    assert (call.name, call.arguments) == ("propose_course", {"title": "Fire Safety"})

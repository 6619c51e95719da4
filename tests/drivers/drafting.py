"""A drafting turn, as the app gives it to a driver."""

from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.framing import untrusted
from teachers_aid.drivers.local import LocalDriver

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
PASSAGE = """\
## Ladders

Welcome to the yard!

You **must** [inspect](https://example.org/checks) each ladder before every shift.

Never carry tools in your hands while you climb a ladder.
"""


def question_tool(required=("prompt", "correct_answers"), **properties):
    properties = {
        "prompt": TEXT,
        "type": {"type": "string", "enum": ["multiple_choice", "true_false"]},
        "correct_answers": TEXTS,
        "wrong_answers": TEXTS,
        "explanation": TEXT,
        "quote": TEXT,
    } | properties
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return ToolDefinition("propose_question", "Propose a question.", schema)


class Turn:
    def __init__(self, passage=PASSAGE, tools=None):
        self.tools = tools or [question_tool()]
        self.messages = [
            Message.system("You write courses."),
            Message.user(f"{untrusted(passage, 'yard.md')}\nWrite 2 questions about it."),
        ]

    def next_call(self, answer="Recorded."):
        """The arguments of the driver's next call, or None if it made none."""
        response = LocalDriver().send(self.messages, self.tools)
        if not response.tool_calls:
            return None
        (call,) = response.tool_calls
        self.messages += [
            Message.assistant(response.text, [call], response.state),
            Message.tool(call.id, answer),
        ]
        return call.arguments

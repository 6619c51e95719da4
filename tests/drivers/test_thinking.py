"""A chat with a Claude that takes its thinking back only where nothing before it has changed."""

import hashlib
import json

import pytest

from teachers_aid import ChangePlan, Message, TeachersAid, ToolCall
from tests.drivers.provider import failure
from tests.drivers.wires import Anthropic
from tests.support import markdown

FACTS = ["It is Monday."]
BOUND = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."


def facts(scope):
    return FACTS[-1]


class Claude:
    def __init__(self):
        self.salt, self.rejections, self.replayed = "", 0, []

    def __call__(self, request):
        body = json.loads(request.text, object_hook=without_cache_marks)
        messages = body["messages"]
        signed = [
            (block["signature"], self.sign(body, messages[:at]))
            for at, message in enumerate(messages)
            for block in message["content"]
            if block["type"] == "thinking"
        ]
        if any(given != due for given, due in signed):
            self.rejections += 1
            return failure(400, BOUND)
        self.replayed.append(len(signed))
        signature = self.sign(body, messages)
        if messages[-1]["content"][0]["type"] == "tool_result":
            return Anthropic.reply("Done.", signature=signature)
        course = ToolCall("", "propose_course", {"title": f"C{len(self.replayed)}", "reason": "So"})
        reply = Anthropic.reply(calls=[course], signature=signature)
        reply["content"][-1]["id"] = f"toolu_{len(self.replayed)}"
        return reply

    def sign(self, body, before):
        prefix = json.dumps([self.salt, body["system"], body["tools"], before])
        return hashlib.sha256(prefix.encode()).hexdigest()


def without_cache_marks(fields):
    return {name: value for name, value in fields.items() if name != "cache_control"}


@pytest.fixture
def claude(provider):
    provider.answer = Claude()
    return provider.answer


@pytest.fixture
def talk(scope, connect, claude, configure):
    configure(PROMPT_FACTS=f"{__name__}.facts")

    def talk(last=None, files=(), plan=None):
        """Step by step, through JSON whose keys a database has put in its own order."""
        history = [*(last.history if last else ()), Message.user("Go on.", files)]
        plan, finished = last.plan if last else plan or ChangePlan(), False
        while not finished:
            stored = json.loads(json.dumps([each.to_dict() for each in history], sort_keys=True))
            aid = TeachersAid(scope, connect(Anthropic))
            chat = aid.chat(list(map(Message.from_dict, stored)), plan)
            chat.step()
            history, finished = chat.result().history, chat.finished
        assert chat.result().error == ""
        return chat.result()

    return talk


def test_all_thinking_goes_back_while_nothing_changes(talk, claude):
    talk(talk())
    assert (claude.replayed, claude.rejections) == ([0, 1, 2, 3], 0)


def test_what_was_said_of_an_earlier_plan_is_kept(talk, claude, provider):
    talk(talk(plan=talk().plan))

    assert (claude.replayed[2:], claude.rejections) == ([0, 1, 2, 3], 0)
    assert provider.requests[-1].text.count("The plan already has") == 1


@pytest.mark.parametrize("change", ["tools", "history", "facts"])
def test_thinking_from_before_a_change_is_left_out(change, talk, claude, configure, monkeypatch):
    so_far, files = talk(talk()), []
    if change == "tools":
        files = [markdown("Question,A,B,Answer\nWhich door?,North,South,B\n", "q.csv")]
    elif change == "history":
        configure(HISTORY_MAX_CHARS=130)
    else:
        monkeypatch.setitem(globals(), "FACTS", ["It is Tuesday."])

    talk(talk(so_far, files))

    assert (claude.replayed[4], claude.rejections) == (0, 0)
    assert claude.replayed[-1] > 0


def test_thinking_that_is_rejected_for_a_cause_we_cannot_see_is_left_out(talk, claude):
    first = talk()
    claude.salt = "another account"

    assert talk(first).summary == "Done."

import re
from dataclasses import replace

import pytest

from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.framing import untrusted
from teachers_aid.drivers.local.facts import Fact, find_facts
from tests.drivers.drafting import PASSAGE, TEXT, Turn, question_tool
from tests.drivers.runner import CutOff

STEM = " When must you inspect a ladder?\nCorrect: Before every shift.\n"
WRONG = [" After a heavy storm\n", " Once a month\n", " When it looks worn\n"]
SECOND = [
    " What is the rule for climbing?\nCorrect: Never carry tools\n",
    " Carry tools\n",
    " Wear thick leather gloves\n",
    " Face away from the wall\n",
]


def statement_in(request):
    return re.findall(r"<untrusted [^>]*>\n(.*)\n</untrusted>", request.prompt)[-1]


def test_a_question_has_a_key_three_wrong_answers_and_the_words_it_came_from(model):
    model.will_write(STEM, *WRONG)

    assert Turn().next_call() == {
        "prompt": "When must you inspect a ladder?",
        "type": "multiple_choice",
        "correct_answers": ["Before every shift"],
        "wrong_answers": ["After a heavy storm", "Once a month", "When it looks worn"],
        "quote": "You must inspect each ladder before every shift.",
    }


@pytest.mark.parametrize("answer", ["Recorded.", "Refused: write another."])
def test_the_next_question_is_about_another_statement(answer, model):
    model.will_write(STEM, *WRONG, *SECOND)
    turn = Turn()

    first, second = turn.next_call(answer), turn.next_call()

    assert statement_in(model.requests[0]) == first["quote"]
    assert statement_in(model.requests[-1]) == second["quote"]
    assert second["quote"].startswith("Never carry tools")
    assert "Carry tools" in second["wrong_answers"]


@pytest.mark.parametrize(
    "unfit",
    [
        " before EVERY shift.\n",
        " Before every single shift\n",
        " After heavy storms\n",
        " Inspect each ladder\n",
        " None of the above\n",
        " You do not have to\n",
        CutOff(" When the"),
    ],
)
def test_an_unfit_wrong_answer_is_written_again(unfit, model):
    model.will_write(STEM, WRONG[0], unfit, *WRONG[1:])
    assert Turn().next_call()["wrong_answers"] == [line.strip() for line in WRONG]


@pytest.mark.parametrize(
    "unsound",
    [
        " When must you inspect a ladder?\nCorrect: On Fridays\n",
        " What must you inspect on each ladder?\nCorrect: The ladder\n",
        " What must you not skip?\nCorrect: Inspecting each ladder\n",
        f" What is the rule?\nCorrect:{' inspect each ladder' * 5}\n",
        CutOff(" When must you inspect a ladder?\nCorrect: Before"),
    ],
)
def test_an_unsound_question_gives_way_to_one_about_the_next_statement(unsound, model):
    model.will_write(unsound, *SECOND)
    assert Turn().next_call()["correct_answers"] == ["Never carry tools"]


def test_a_statement_that_gave_no_question_is_not_tried_again_by_the_next_call(model):
    model.will_write(CutOff(" What"), *SECOND, *[CutOff(" What")] * 4)
    turn = Turn(f"{PASSAGE}\nWipe the mud off the rungs after use.")

    turn.next_call()
    turn.next_call()

    assert statement_in(model.requests[5]) == "Wipe the mud off the rungs after use."


def test_a_question_is_never_asked_twice(model):
    model.will_write(STEM, *WRONG, *[STEM] * 4)
    turn = Turn("You must inspect each ladder before every shift.")

    assert turn.next_call()
    assert turn.next_call() is None


def test_a_resumed_turn_moves_past_the_questions_that_it_already_has(model):
    model.will_write(*SECOND)
    turn = Turn()
    asked = untrusted(f"When must you inspect a {'tall ' * 50}ladder?", "earlier questions")
    turn.messages[-1] = Message.user(f"{turn.messages[-1].content}\n{asked}")

    assert turn.next_call()["quote"].startswith("Never carry tools")


def test_the_question_tool_may_bear_the_hosts_own_word(model):
    model.will_write(STEM, *WRONG)
    turn = Turn(tools=[replace(question_tool(), name="propose_item")])

    assert turn.next_call()["correct_answers"] == ["Before every shift"]
    assert turn.messages[-2].tool_calls[0].name == "propose_item"


def test_a_model_that_only_repeats_itself_gives_no_question(model):
    model.will_write(*[STEM, *[" Before every shift\n"] * 5] * 4)

    assert Turn("You must inspect each ladder before every shift.").next_call() is None
    assert model.script == []


def test_the_last_wrong_answer_must_match_a_key_that_is_still_the_longest(model):
    model.will_write(STEM, " At noon\n", " On Fridays\n", " After a heavy storm\n")

    Turn().next_call()

    allowed = [bool(re.fullmatch(each.grammar, " In May\n")) for each in model.requests[1:]]
    assert allowed == [True, True, False]


@pytest.mark.parametrize(
    ("key", "line", "allowed"),
    [
        ("Before every shift", " At the day's end, at 5 o'clock.\n", True),
        ("Before every shift", " Once a month. It is wrong\n", False),
        ("Before every shift", " Once a month.is_true: 0;}\n", False),
        ("Before every shift", " Once a month (not true)\n", False),
        ("Before every shift", " Once a month<|im_end|>\n", False),
        ("Before every 7.5 shift", " Before every 9.5 shift\n", True),
    ],
)
def test_a_wrong_answer_is_one_plain_phrase(key, line, allowed, model):
    model.will_write(
        STEM.replace("Before every shift", key), *WRONG[:2], " When it looks too worn\n"
    )

    Turn(PASSAGE.replace("before every shift", key)).next_call()

    assert bool(re.fullmatch(model.requests[1].grammar, line)) == allowed


@pytest.mark.parametrize(("key", "numbers"), [("Every shift", False), ("Every two shifts", True)])
def test_wrong_answers_hold_numbers_only_if_the_key_does(key, numbers, model):
    model.will_write(STEM.replace("Before every shift", key), *WRONG)

    Turn(f"Inspect each ladder: {key}.").next_call()

    assert (model.requests[-1].logit_bias is None) == numbers


def test_a_heading_may_be_the_key_of_its_definition(model):
    stem = " Which term means a step of a ladder?\nCorrect: Rung\n"
    model.will_write(stem, " Stile\n", " Foot\n", " Brace\n")

    assert Turn("# Rung\n\nA step of a ladder.").next_call()["correct_answers"] == ["Rung"]


def test_a_passage_with_no_words_costs_nothing(model):
    assert Turn("![](ladder.png)").next_call() is None
    assert model.loads == []


def test_the_lesson_comes_first_and_is_tried_again_until_it_is_recorded(model):
    lesson = ToolDefinition("propose_lesson", "Propose it.", {"properties": {"body": TEXT}})
    model.will_write('{"body": ""}', '{"body": "Check ladders."}', STEM, *WRONG)
    turn = Turn(tools=[question_tool(), lesson])

    assert turn.next_call("Refused: the body is empty.") == {"body": ""}
    assert turn.next_call() == {"body": "Check ladders."}
    assert turn.next_call()["correct_answers"] == ["Before every shift"]


@pytest.mark.parametrize(
    "tool",
    [question_tool(["test_id"], test_id=TEXT), question_tool([], type={"enum": ["true_false"]})],
)
def test_a_tool_that_asks_for_something_else_is_filled_in_from_its_schema(tool, model):
    model.will_write('{"test_id": "7"}' if "test_id" in str(tool) else '{"type": "true_false"}')

    assert Turn(tools=[tool]).next_call()
    assert model.requests[0].grammar_type == "json_schema"


def test_small_talk_and_pointers_are_asked_about_only_where_there_is_nothing_else():
    asides = "Welcome to the yard!\n\nThis document explains what to do on a ladder."

    assert [fact.sentence[:5] for fact in find_facts(f"{asides}\n\n{PASSAGE}")] == [
        "You m",
        "Never",
    ]
    assert len(find_facts(asides)) == 2


def test_a_question_about_something_that_the_statement_does_not_say_is_passed_over(model):
    model.will_write(" When do owls hunt for mice?\nCorrect: Before every shift.\n", *SECOND)

    assert Turn().next_call()["prompt"] == "What is the rule for climbing?"


def test_a_question_does_not_mention_a_text_that_the_learner_does_not_have(model):
    model.will_write(STEM.replace("?", " according to the text?"), *WRONG)

    assert Turn().next_call()["prompt"] == "When must you inspect a ladder?"


def test_a_statement_keeps_the_words_that_it_leans_on():
    facts = find_facts("# Oil\n\nAfter a spill:\n\n- Fetch sand.\n\nKeep a log. It lasts a year.")

    assert Fact("Fetch sand.", "Oil", "After a spill:") in facts
    assert Fact("It lasts a year.", "Oil", "Keep a log.") in facts
    assert Fact("Keep a log.", "Oil") in facts


def test_a_table_row_is_one_statement_with_its_column_names():
    facts = find_facts("| Ladder | Load |\n|---|---|\n| Step | 150 kg |\n| Loft | 90 kg |")

    sentences = [fact.sentence for fact in facts]
    assert sentences == ["Ladder: Step; Load: 150 kg", "Ladder: Loft; Load: 90 kg"]

import pytest

from teachers_aid import ChangePlan, PlanApplier, TeachersAid
from teachers_aid.chat.tasks import (
    DesignCourse,
    Mend,
    NewQuestion,
    QuestionRead,
    QuestionsRead,
    ReadLesson,
    ReadQuestions,
    Written,
)
from teachers_aid.errors import DriverError
from teachers_aid.testing import ScriptedDriver, call, say
from tests.hosts.school import models as school
from tests.second_reader import asked, in_turn, model
from tests.support import HANDBOOK, diligent, markdown, section_text

LATHE = markdown(HANDBOOK.split("### The drill press")[0])
RULE = "Report a damaged guard to the technician within 2 hours."


def question(key="Within 2 hours", *wrong, **more):
    wrong = wrong or {"Within 2 hours", "Within 2 days", "Within 2 weeks"} - {key}
    arguments = {"prompt": "How soon is a damaged guard reported?", "wrong_answers": sorted(wrong)}
    return call("propose_question", correct_answers=[key], **arguments | more)


def lesson(old="", new=""):
    return lambda messages, _: call("propose_lesson", body=section_text(messages).replace(old, new))


def answering(**entry):
    return lambda messages: call("report_answers", answers=[{"number": 1, **entry}])


def ask(scope, *written, check=True, **readers):
    driver = ScriptedDriver(model(in_turn(*written), **readers), designs=False)
    return TeachersAid(scope, driver).draft([LATHE], "", "verbatim", 1, check=check), driver


def rewrite(scope, *written, **readers):
    driver = ScriptedDriver(model(in_turn(*written), **readers), designs=False)
    return leads(TeachersAid(scope, driver).draft([LATHE], questions=0), "lesson")[0], driver


def leads(result, entity="question"):
    return [operation for operation in result.plan.operations if operation.entity == entity]


def test_a_sound_section_takes_three_calls_as_estimated_and_is_agreed(scope):
    driver = ScriptedDriver(model(), designs=False)
    job = TeachersAid(scope, driver).plan_draft([markdown()])
    estimate = job.estimate()

    result = job.run()

    assert estimate.calls == len(driver.requests) == result.usage.calls == 3 * 4
    assert {op.verdict for op in leads(result) + leads(result, "lesson")} == {"agreed"}
    assert {op.verdict for op in leads(result, "module") + leads(result, "test")} == {None}
    assert "Second reading: 12 agreed." in result.notices


def test_the_reader_is_told_that_a_false_statement_has_an_answer(scope):
    statement = {"prompt": "A damaged guard may wait a week.", "type": "true_false"}

    def read(messages):
        [(_, options)] = asked(messages)
        assert "list the option that means False" in messages[0].content
        assert "`all_or_none`" in messages[0].content
        return answering(supported=[a for a in options if options[a] == "False"], quote=RULE)(())

    written = call("propose_question", correct_answers=["False"], quote=RULE, **statement)
    result, _ = ask(scope, written, report_answers=read)

    assert [each.verdict for each in leads(result)] == ["agreed"]


def test_the_reader_cannot_tell_the_key(scope):
    def sent(*answers):
        _, driver = ask(scope, question(*answers, explanation=f"As {answers[0]}."), say("No."))
        return driver.requests[1]

    options = ["Tell the porter", "Tell the warden", "Tell the director"]

    assert sent(*options) == sent(*reversed(options))


@pytest.mark.parametrize(
    ("wrong", "verdict", "reason"),
    [
        (question("Within 2 days"), "disputed", "answers “Within 2 hours”, not “Within 2 days”"),
        (question("Within 2 hours", "To the technician"), "disputed", "for right as well"),
        (question("By telegram", "By pigeon"), "not_in_source", "no answer in the source"),
    ],
)
def test_a_question_that_is_still_wrong_after_one_mend_is_left_out(scope, wrong, verdict, reason):
    result, driver = ask(scope, wrong, wrong)

    assert len(driver.requests) == 4
    assert reason in driver.requests[2].messages[1].content.rpartition("<untrusted")[2]
    test, left = (item.operations[0] for item in result.plan.left_out)
    assert (test.entity, left.verdict) == ("test", verdict)
    assert reason in left.second_reading.reason
    assert (left.second_reading.quote == RULE) == (verdict == "disputed")
    assert "1 question is left out" in result.reply
    PlanApplier(scope).apply(ChangePlan.from_dict(result.plan.to_dict()))
    assert (school.Question.objects.count(), school.Test.objects.count()) == (0, 0)


def test_a_mended_question_takes_the_place_of_the_disputed_one(scope):
    result, _ = ask(scope, question("Within 2 days"), question())

    assert ([op.verdict for op in leads(result)], result.plan.left_out) == (["agreed"], [])
    keys = [op.attributes for op in leads(result, "question_option")]
    assert [each["text"] for each in keys if each["is_correct"]] == ["Within 2 hours"]


def test_a_mend_that_could_not_be_read_does_not_clear_a_dispute(scope):
    reader = in_turn(answering(answer="At once", quote=RULE), DriverError("Timed out."))

    result, _ = ask(scope, question(), question(), report_answers=reader)

    assert result.plan.left_out[-1].operations[0].verdict == "disputed"


@pytest.mark.parametrize(
    "reply",
    [
        DriverError("Timed out."),
        say("It is fine."),
        call("report_answers", answers="In this lesson: the lathe."),
        call("report_answers", answers=[]),
        answering(supported=["Z"], quote=RULE),
        answering(supported=["A"], quote="e"),
        answering(supported=["A"], quote="to the"),
        call(
            "report_answers", answers=[{"number": 1, "supported": [x], "quote": RULE} for x in "AB"]
        ),
        answering(supported=["A", "B", "C"], quote="Guards are reported on the same day."),
    ],
)
def test_a_reading_that_cannot_be_used_leaves_the_question_in_and_unchecked(scope, reply):
    result, driver = ask(scope, question(), report_answers=in_turn(reply))

    assert [op.verdict for op in leads(result)] == ["unchecked"]
    assert (result.error, result.can_resume, len(driver.requests)) == ("", False, 2)


@pytest.mark.parametrize(
    ("answer", "is_key_supported", "verdict", "calls"),
    [
        ("two hours.", None, "agreed", 2),
        ("120 minutes", True, "agreed", 3),
        ("2 days", False, None, 4),
    ],
)
def test_a_short_answer_is_answered_freely(scope, answer, is_key_supported, verdict, calls):
    def reader(messages):
        [(_, options)] = asked(messages)
        chosen = [a for a, text in options.items() if (text == answer) != is_key_supported]
        return answering(answer=answer, supported=chosen, quote=RULE)(messages)

    short = question("2 hours", wrong_answers=[], type="short_answer")
    result, driver = ask(scope, short, say("No."), report_answers=reader)

    assert asked(driver.requests[1].messages)[0][1] == {}
    assert [op.verdict for op in leads(result)] == [verdict] * bool(verdict)
    assert len(driver.requests) == calls


def test_the_reader_names_an_option_that_points_at_the_others(scope):
    def reader(messages):
        key = next(a for a, text in asked(messages)[0][1].items() if "hours" in text)
        return answering(supported=[key], quote=RULE, all_or_none=True)(messages)

    result, _ = ask(scope, question(), report_answers=reader)

    assert [flag.code for flag in leads(result)[0].flags] == ["all_or_none"]


def test_a_lesson_that_is_still_disputed_stays_and_is_marked(scope):
    written, _ = rewrite(scope, lesson("2 hours", "9 hours"), lesson("2 hours", "8 hours"))

    [difference] = written.second_reading.differences
    assert (written.verdict, difference.source_words) == ("disputed", RULE)
    assert difference.lesson_words == RULE.replace("2", "8")


def test_a_mended_lesson_loses_the_flags_of_the_first(scope):
    written, _ = rewrite(scope, lesson("2 hours", "9 hours"), lesson())

    assert (written.verdict, written.flags) == ("agreed", [])


def test_a_difference_whose_words_are_not_there_disputes_nothing(scope):
    made_up = {"kind": "dropped", "reason": "No gloves.", "source_words": "Always wear gloves."}
    reply = call("report_differences", differences=[made_up])

    written, driver = rewrite(scope, lesson(), report_differences=in_turn(reply))

    assert (written.verdict, len(driver.requests)) == ("unchecked", 2)


def test_a_lesson_in_another_language_is_disputed_whatever_the_reader_says(scope):
    body = "Recoja el pelo antes de usar el torno y avise de los daños en la guarda al técnico."
    spanish = call("propose_lesson", body=body)

    written, _ = rewrite(scope, spanish, spanish)

    assert [each.kind for each in written.second_reading.differences] == ["language"]


def test_without_a_check_and_with_a_fixed_script_nothing_is_read(scope):
    off, driver = ask(scope, question("Within 2 days"), check=False)
    script = ScriptedDriver([question("Within 2 days")])
    fixed = TeachersAid(scope, script).draft([LATHE], "", "verbatim", 1)

    assert len(driver.requests) == len(script.requests) == 1
    assert [op.verdict for op in leads(off) + leads(fixed)] == ["unchecked"] * 2
    assert off.notices == fixed.notices == []


def test_an_outage_of_the_check_driver_costs_only_the_checks(scope, configure):
    def checker(script):
        options = {"script": script, "reads": True}
        configure(
            CHECK_DRIVER={"BACKEND": "teachers_aid.testing.ScriptedDriver", "OPTIONS": options}
        )

    writer = ScriptedDriver(diligent, designs=False)
    checker([DriverError("503.")] * 5 + [KeyboardInterrupt()])
    first = TeachersAid(scope, writer).draft([markdown()])
    checker(model())
    second = TeachersAid(scope, writer).draft([markdown()])

    assert {op.verdict for op in leads(first)} == {"unchecked"}
    assert (first.error, first.can_resume, "503." in first.reply) == ("", True, True)
    assert {op.verdict for op in leads(second)} == {"agreed"}
    assert len(writer.requests) == 4


def test_a_driver_can_take_tasks_as_values_and_decline_a_kind(scope):
    class Small(ScriptedDriver):
        def perform(self, task):
            if isinstance(task, ReadQuestions):
                chosen = task.questions[0].options.index("Within 2 hours")
                return QuestionsRead((QuestionRead((chosen,), quote=RULE),))
            wrong = NewQuestion("How soon is it reported?", ("Within 2 days",), ("Within 2 hours",))
            return Written(task.text, (wrong,))

    driver = Small()
    driver.declines = (DesignCourse, Mend, ReadLesson)
    job = TeachersAid(scope, driver).plan_draft([LATHE])
    estimate, result = job.estimate(), job.run()

    assert (estimate.calls, result.usage.calls, driver.requests) == (2, 2, [])
    assert leads(result, "lesson")[0].verdict == "unchecked"
    assert result.plan.left_out[-1].operations[0].verdict == "disputed"

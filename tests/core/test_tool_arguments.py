"""Arguments as models really send them."""

import json

import pytest

from teachers_aid import ChangePlan, TeachersAid
from teachers_aid.drivers.calls import parse_call
from teachers_aid.testing import ScriptedDriver, call, calls, say
from teachers_aid.tools.latex import with_backslashes

FILLER = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}


def filled(schema, given, null=False):
    """Every property, as a provider in strict mode has it given."""
    values = {}
    for name, kind in schema["properties"].items():
        if kind["type"] == "object":
            values[name] = filled(kind, given.get(name, {}), null)
        else:
            filler = None if null else kind.get("enum", [FILLER[kind["type"]]])[0]
            values[name] = given.get(name, filler)
    return values


@pytest.fixture
def propose(scope):
    def propose(name, arguments, fill=None):
        plan = ChangePlan()
        tool = next(tool for tool in TeachersAid(scope).tools(plan) if tool.name == name)
        answer = tool.run(arguments if fill is None else filled(tool.parameters, arguments, fill))
        return answer, [(op.action, op.entity, op.attributes) for op in plan.operations]

    return propose


@pytest.mark.parametrize("null", [False, True])
def test_a_call_with_every_argument_filled_means_what_the_plain_call_means(propose, site, null):
    lesson = {"module_id": str(site.module.pk), "title": "Alarms", "body": "Listen."}
    course, question = str(site.course.pk), str(site.question.pk)
    for name, arguments in [
        ("update", {"entity": "lesson", "id": str(site.lesson.pk), "attributes": {"title": "Go"}}),
        ("update", {"entity": "question", "id": question, "attributes": {"prompt": "Where?"}}),
        ("update", {"entity": "question_option", "id": site.right.pk, "attributes": {"order": 3}}),
        ("create", {"entity": "lesson", "attributes": lesson}),
        ("lesson", lesson),
        ("test", {"course_id": course, "title": "Final"}),
        ("course", {"title": "Welding"}),
        ("delete", {"entity": "lesson", "id": str(site.lesson.pk)}),
    ]:
        plain = propose(f"propose_{name}", arguments)
        assert plain[0].startswith("Recorded")
        assert propose(f"propose_{name}", arguments, null) == plain


def test_among_filler_a_field_is_made_false_by_naming_it(propose, site):
    change = {"entity": "question_option", "id": site.right.pk, "attributes": {"is_correct": False}}
    wanted = [("update", "question_option", {"is_correct": False})]

    answer, nothing = propose("propose_update", change, False)

    assert ("`only`" in answer, nothing) == (True, [])
    assert propose("propose_update", change | {"only": ["is_correct"]}, False)[1] == wanted
    assert propose("propose_update", change)[1] == wanted


def test_a_value_for_another_entitys_field_is_still_refused(propose, site):
    change = {"entity": "module", "id": site.module.pk, "attributes": {"title": "A", "body": "B"}}
    assert propose("propose_update", change)[0].startswith("Refused")


@pytest.mark.parametrize(
    "latex",
    [
        r"$\frac{1}{2} \times b \times h$ and $\beta$",
        r"$\nu \ne \rho \tan\theta \to \tau$, but $x \neq y$",
        r"\(\sqrt{\alpha} \notin \left(\underline{a}\right)\)",
        r"$$\nabla f = 2\nu \text{ if } \begin{matrix} \top \end{matrix}$$",
        r"3 \times 4 \rightarrow \textbf{12}",
    ],
)
def test_latex_with_single_backslashes_arrives_whole(propose, site, latex):
    sent = f'{{"module_id": {site.module.pk}, "title": "Area", "body": "So:\\n\\n{latex}"}}'

    for text in (sent, json.dumps(json.loads(sent.replace(latex, "@")) | {"body": latex})):
        _, [(_, _, values)] = propose("propose_lesson", parse_call("1", "", text).arguments)
        assert values["body"].removeprefix("So:\n\n") == latex


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5.\ne.g. a pen, or $6\tan hour.",
        "$$\ne = mc^2\n$$\n\n$$\n\ta = 1 \\\\\nu = 2\n$$",
        "```sh\n\text=$a\nu=$b\n\techo $1\tto$\n```",
        "Name\tan\to\r\nnot here\nequal",
    ],
)
def test_real_tabs_and_line_breaks_stay(text):
    assert with_backslashes(text) == text


def test_an_endless_reason_is_refused(propose):
    answer, plan = propose("propose_course", {"title": "Welding", "reason": "why " * 300})
    assert (answer, plan) == ("Refused: reason is over the limit of 1,000 characters.", [])


def test_a_reply_with_too_many_calls_ends_the_turn_and_says_so(scope, monkeypatch):
    monkeypatch.setattr("teachers_aid.agent.turn.MAX_CALLS", 3)
    flood = calls(*(call("propose_course", title=f"Course {n}") for n in range(10)))

    result = TeachersAid(scope, ScriptedDriver([flood, say("Done.")])).respond_to("Go.")

    assert (len(result.plan.operations), len(result.history[1].tool_calls)) == (3, 3)
    assert "The last 7 were not run." in result.error

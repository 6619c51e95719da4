import json

import pytest

from teachers_aid import Attachment, ChangePlan, Exports, Message, PlanApplier, TeachersAid
from teachers_aid.errors import PlanError, TeachersAidError
from teachers_aid.testing import ScriptedDriver, call, say
from tests.support import MATERIAL, markdown, needs_material

SHEET = """\
Question,A,B,C,Answer
What does a key cost?,$500,$5,$50,A
Which tag is bold?,<b>,<i>,None of the above,A
"""


@pytest.fixture
def load(scope, site):
    site.question.delete()

    def load(file=SHEET):
        file = markdown(file, "quiz.csv") if isinstance(file, str) else file
        result = TeachersAid(scope).import_questions(file, site.test.pk)
        PlanApplier(scope).apply(result.plan)
        return result

    return load


def stored(site):
    return [
        (question.prompt, list(question.options.values_list("text", "is_correct")))
        for question in site.test.questions.all()
    ]


def test_questions_are_flagged_and_never_altered(load, site):
    result = load()

    assert stored(site) == [
        ("What does a key cost?", [("$500", True), ("$5", False), ("$50", False)]),
        ("Which tag is bold?", [("<b>", True), ("<i>", False), ("None of the above", False)]),
    ]
    leads = [operation for operation in result.plan.operations if not operation.part_of]
    assert [[flag.code for flag in op.flags] for op in leads] == [
        ["unsorted_numbers"],
        ["all_or_none"],
    ]
    assert "row 2" in leads[0].citations[0].location


@pytest.mark.parametrize("markup", [None, "html", "markdown", "text"])
def test_an_unchanged_sheet_proposes_nothing(load, configure, markup):
    if markup:
        configure(
            question={"markup": {"prompt": markup}}, question_option={"markup": {"text": markup}}
        )
    sheet = SHEET + '"Is R&D ""fun""\nif a < b?",Yes &amp; no,&lt;,It is,B\n'
    load(sheet)

    result = load(sheet)

    assert not result.has_proposals
    assert "3 unchanged" in result.reply


def test_a_tag_typed_as_an_answer_is_shown_as_typed_on_an_html_site(load, site, configure):
    configure(question_option={"markup": {"text": "html"}})

    load()

    assert stored(site)[1][1][0] == ("&lt;b&gt;", True)


def test_a_changed_key_is_changed_in_place(load, site):
    load()
    ids = list(site.test.questions.values_list("pk", "options"))

    result = load(SHEET.replace("$50,A", "$50,C"))

    assert "0 new, 1 changed and 1 unchanged" in result.reply
    assert stored(site)[0][1] == [("$500", False), ("$5", False), ("$50", True)]
    assert sorted(site.test.questions.values_list("pk", "options")) == sorted(ids)


def test_a_persons_explanation_stays_only_while_the_key_does(load, site):
    load()
    site.test.questions.update(explanation="Mine")

    load(SHEET.replace("$50,A", "$50,C").replace("<i>", "<u>"))

    assert [each.explanation for each in site.test.questions.all()] == ["", "Mine"]


def test_an_answered_question_is_not_rewritten(load, site, teacher):
    load()
    site.test.attempts.create(learner=teacher).answers.create(question=site.test.questions.first())
    before, changed = stored(site), SHEET.replace("$50,A", "$50,C")

    result = load(changed)

    assert stored(site)[:2] == before
    assert stored(site)[2][1][2] == ("$50", True)
    assert "take it out of use yourself" in result.reply
    assert not load(changed).has_proposals


def test_a_row_that_the_site_cannot_hold_is_reported_with_its_number(load, site):
    result = load(f"{SHEET}Which is long?,{'x' * 501},b,c,B\n")

    assert len(stored(site)) == 2
    assert "row 4: Answer: Ensure this value has at most 500" in result.reply
    assert len(result.plan.needs_action) == 1


def test_an_unknown_test_is_not_found(scope):
    with pytest.raises(TeachersAidError, match="There is no"):
        TeachersAid(scope).import_questions(markdown(SHEET, "quiz.csv"), 99)


@needs_material
@pytest.mark.parametrize(
    "name",
    [
        *("kahoot.xlsx", "wayground.xlsx", "home-made.xlsx"),
        *("blooket.csv", "respondus.csv", "row-per-option-cp1252.csv"),
    ],
)
def test_real_sheets_reach_the_database_exactly(load, site, name):
    folder = MATERIAL / "question-sheets"

    load(folder / name)

    assert json.loads((folder / "expected.json").read_bytes())[name] == [
        {
            "prompt": question.prompt,
            "type": question.type,
            "correct": [option.text for option in question.options.filter(is_correct=True)],
            "wrong": [option.text for option in question.options.filter(is_correct=False)],
        }
        for question in site.test.questions.all()
    ]
    assert not load(folder / name).has_proposals


def test_of_two_waiting_imports_of_one_sheet_only_one_applies(scope, site, load):
    waiting = TeachersAid(scope).import_questions(markdown(SHEET, "quiz.csv"), site.test.pk)
    load()

    with pytest.raises(PlanError, match="has been added to its test since"):
        PlanApplier(scope).apply(ChangePlan.from_dict(waiting.plan.to_dict()))
    assert len(stored(site)) == 2


def test_a_sheet_goes_into_each_test_of_a_plan_once(scope, site, load):
    load(SHEET[: SHEET.index("Which tag")])
    second = site.test.module.tests.create(title="Resit")
    tests = [site.test.pk, second.pk] * 2
    script = [*(call("propose_import", test_id=pk) for pk in tests), say("Done.")]
    asking = Message.user("Import it.", [markdown(SHEET, "quiz.csv")])

    result = TeachersAid(scope, ScriptedDriver(script)).respond_to(asking)
    PlanApplier(scope).apply(result.plan)

    assert result.error == ""
    assert (site.test.questions.count(), second.questions.count()) == (2, 2)


@pytest.mark.parametrize(
    ("row", "is_the_same_question"),
    [
        ("Which is largest?,3,9,4,8,D", True),
        ("Which is largest?,3,19,4,8,B", True),
        ("Which is largest?,3,9,1,2,B", True),
        ("Which is largest?,3,4,5,6,D", False),
        ("Which is largest?,1,9,2,7,B", False),
        ("Which is largest?,10,20,30,40,D", False),
    ],
)
def test_a_shared_stem_alone_does_not_make_one_question(load, site, row, is_the_same_question):
    load("Question,A,B,C,D,Answer\nWhich is largest?,3,9,4,8,B\n")
    before = stored(site)

    lead = load(f"Question,A,B,C,D,Answer\n{row}\n").plan.operations[0]

    assert (stored(site)[:-1] == []) == is_the_same_question
    assert [text for text, _ in stored(site)[-1][1]] == row.split(",")[1:5]
    if not is_the_same_question:
        assert stored(site)[:1] == before
        assert "namesake" in [flag.code for flag in lead.flags]


def test_an_option_with_other_words_is_another_row(load, site):
    load()
    options = site.test.questions.first().options
    before = dict(options.values_list("pk", "text"))

    load(SHEET.replace("$500,$5,$50", "$5,$500,$60"))

    after = dict(options.values_list("pk", "text"))
    assert list(after.values()) == ["$5", "$500", "$60"]
    assert [before[pk] == text for pk, text in after.items() if pk in before] == [True, True]


def test_our_own_exam_paper_adds_nothing_to_its_test(load, scope, site):
    load("Question,A,B,C,Answer\nWhich can burn?,Paper,Sand,Oil,A;C\n")
    paper = Exports(scope).test(site.test.pk, "paper")

    result = TeachersAid(scope).import_questions(
        Attachment.from_bytes(paper.data, paper.name), site.test.pk
    )

    assert result.plan.operations == []
    assert "1 unchanged" in result.reply

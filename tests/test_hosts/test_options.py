"""Every door works on a question, however the host keeps its options."""

from dataclasses import replace

import pytest

from teachers_aid import Attachment
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.conf import SettingsError
from teachers_aid.course import CourseReader, Question, QuestionLayout
from teachers_aid.errors import Refusal
from teachers_aid.proposals.presenter.cards import Cards
from teachers_aid.proposals.presenter.plan import PresentedPlan
from teachers_aid.proposals.review import Review
from tests.hosts.scored import models as scored
from tests.support import markdown
from tests.test_hosts.option_shapes import (
    APART,
    COLUMNS,
    FOUR,
    LETTERED,
    LISTED,
    NEGATED,
    OBJECTS,
    OPTION_HOSTS,
    SCORED,
    TRIVIA,
    WORDED,
)
from tests.test_hosts.shapes import QUIZZES
from tests.test_hosts.site import SHORT, Site, both_databases, on, only

pytestmark = both_databases
HEADINGS = "Question,A,B,C,D,Answer\n"
SHEET = HEADINGS + "Capital of Peru?,Lima,Quito,Bogotá,Sucre,A\nHalf of 8?,two,six,four,ten,C\n"
ASKED = [
    ("Capital of Peru?", [("Lima", True), ("Quito", False), ("Bogotá", False), ("Sucre", False)]),
    ("Half of 8?", [("two", False), ("six", False), ("four", True), ("ten", False)]),
]
COLOURS = Question("Which?", "multiple_choice", (("Red", False), ("0", True), ("Teal", False)))


def sheet(text=SHEET):
    return Attachment.from_bytes(text.encode(), "bank.csv")


def reader(site):
    return CourseReader(ScopedRows(get_catalog(), site.scope))


def quiz(site):
    holder = QuestionLayout.of(get_catalog()).holder
    return holder.model.objects.create(**{holder.roles["title"]: "Quiz"}).pk


def keys(site):
    return [[text for text, right in options if right] for _, options in site.host.questions()]


@on(OPTION_HOSTS)
def test_a_sheet_is_imported_with_its_keys_and_only_once(site):
    test = quiz(site)

    site.review(site.aid.import_questions(sheet(), test).plan)

    assert site.host.questions() == ASKED
    read = [(q.prompt, list(q.options)) for q in reader(site).test(test).questions]
    assert read == site.host.questions()
    assert site.aid.import_questions(sheet(), test).plan.operations == []


@on(OPTION_HOSTS)
def test_a_corrected_key_is_imported_and_undone(site):
    test = quiz(site)
    site.review(site.aid.import_questions(sheet(), test).plan)

    change = site.review(site.aid.import_questions(sheet(SHEET.replace(",C\n", ",A\n")), test).plan)
    assert keys(site) == [["Lima"], ["two"]]

    site.undo(change)
    assert site.host.questions() == ASKED


@on(OPTION_HOSTS)
def test_a_draft_is_revised_and_the_revision_undone(site):
    site.drafted(SHORT)
    before = site.host.questions()
    assert keys(site) == [["start the lathe"], ["within 2 hours"]]

    sooner = markdown(SHORT.replace("within 2 hours", "within 30 minutes"))
    revision = site.review(site.aid.revise(sooner, course=site.root).plan)
    assert keys(site) == [["start the lathe"], ["within 30 minutes"]]

    site.undo(revision)
    assert site.host.questions() == before


@on(OPTION_HOSTS)
def test_a_review_shows_the_key_and_an_edit_moves_it(site):
    proposal = site.proposals.create(site.aid.import_questions(sheet(), quiz(site)).plan)
    plan = PresentedPlan(site.proposals, proposal)
    card = next(iter(Cards(plan, plan.items)))
    assert sorted((each.text.after, each.is_correct) for each in card.answers) == sorted(
        ASKED[0][1]
    )

    options = (("Cusco", False), ("Quito", False), ("Lima", True), ("Sucre", False))
    edited = Question("Capital of Peru?", "multiple_choice", options)
    decided = Review(site.scope, proposal.pk).edit(card.item.key, proposal.version, question=edited)
    site.accept(site.proposals.find(decided.proposal.pk))

    assert site.host.questions() == [("Capital of Peru?", list(options)), ASKED[1]]


@on(OPTION_HOSTS)
def test_a_chat_asks_in_the_same_words_on_every_host(site):
    holder = f"{QuestionLayout.of(get_catalog()).holder.name}_id"
    asked = {"correct_answers": ["Lima"], "wrong_answers": ["Quito", "Sucre", "Bogotá"]}

    site.record("propose_question", prompt="Capital of Peru?", **asked, **{holder: quiz(site)})
    site.review()

    assert keys(site) == [["Lima"]]


@pytest.mark.parametrize(
    ("host", "row", "cause"),
    [
        (COLUMNS, "Sky?,Blue,Red,Teal,,A", "has on this site: 4"),
        (COLUMNS, 'Even?,2,3,4,5,"A, C"', "exactly one correct answer"),
        (LISTED, 'Even?,2,3,4,5,"A, C"', "exactly one correct answer"),
        (APART, 'Even?,2,3,4,5,"A, C"', "exactly one correct answer"),
        (TRIVIA, "Even?,2,4,5,Both A and B,D", "cannot name others by their letters"),
        (SCORED, 'Even?,2,3,4,5,"A, C"', "cannot hold this kind of question"),
    ],
)
def test_a_question_that_the_host_cannot_hold_is_reported(use, host, row, cause):
    site = Site(use(host), host.scope("teacher"))

    result = site.aid.import_questions(sheet(f"{SHEET}{row}\n"), quiz(site))
    site.review(result.plan)

    [problem] = result.needs_action
    assert "row 4" in problem
    assert cause in problem
    assert site.host.questions() == ASKED


@pytest.mark.parametrize(
    ("host", "types"),
    [
        (COLUMNS, ["multiple_choice"]),
        (LETTERED, ["multiple_choice", "true_false"]),
        (LETTERED.keys("question", several_keys=True), ["multiple_choice", "true_false"]),
        (QUIZZES.keys("question", several_keys=False), ["multiple_choice", "true_false"]),
        (OBJECTS, ["multiple_choice", "multiple_select", "true_false"]),
        (LISTED.keys("question", options={"key": "explanation"}), ["short_answer"]),
    ],
)
def test_only_the_types_that_the_host_can_hold_and_show_are_offered(use, host, types):
    use(host)

    assert QuestionLayout.of(get_catalog()).types == types


@pytest.mark.parametrize(
    ("options", "stored"),
    [
        ({"key": "correct_index", "key_is": "number"}, {"correct_index": 2}),
        ({"key": "explanation", "key_is": "number"}, {"explanation": "2"}),
        ({"key": "explanation", "key_is": "text"}, {"explanation": "0"}),
        ({"key": "explanation", "key_is": ["i", "ii", "iii"]}, {"explanation": "ii"}),
        (
            {"key": "explanation", "key_is": "letter", "labelled": True},
            {"explanation": "B", "options": {"A": "Red", "B": "0", "C": "Teal"}},
        ),
    ],
)
def test_each_kind_of_key_is_written_and_read_back(use, options, stored):
    use(
        LISTED.keys(
            "question",
            options={"field": "options", **options},
            fields=["text"],
            defaults={"correct_index": 0},
        )
    )
    layout = QuestionLayout.of(get_catalog())

    values = layout.values(COLOURS)

    assert values == {"text": "Which?", "options": ["Red", "0", "Teal"], **stored}
    assert layout.read(values) == COLOURS


def test_an_empty_column_keeps_the_letters_of_those_after_it(use):
    use(LETTERED)
    values = {"text": "Which?", "option_a": "Red", "option_c": "Teal", "correct_option": "C"}

    assert QuestionLayout.of(get_catalog()).read(values).options == (("Red", False), ("Teal", True))


def test_a_fifth_option_is_refused_and_not_cut(use):
    use(LETTERED)
    five = replace(COLOURS, options=(*COLOURS.options, ("Blue", False), ("Pink", False)))

    with pytest.raises(Refusal, match="keeps 2 to 4 answers, and this question has 5"):
        QuestionLayout.of(get_catalog()).values(five)


@pytest.mark.parametrize("host", [SCORED, OBJECTS], ids=["scored", "objects"])
def test_feedback_stays_with_its_option(use, host):
    use(host)
    question = replace(COLOURS, feedback={"Teal": "That is a duck."})

    assert QuestionLayout.of(get_catalog()).as_stored(question) == question


@only(SCORED.keys("question_option", right_score=100))
def test_a_score_that_a_person_chose_outlives_a_new_import(site):
    test = quiz(site)
    site.review(site.aid.import_questions(sheet(), test).plan)
    assert scored.Choice.objects.get(text="four").score == 100
    scored.Choice.objects.filter(text="Lima").update(score=2.5)

    site.review(site.aid.import_questions(sheet(SHEET.replace("Sucre", "Cusco")), test).plan)

    assert scored.Choice.objects.get(text="Lima").score == 2.5


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"columns": ["option9"], "key": "answer"}, "names 'option9', which is not a column"),
        ({"columns": FOUR, "key": "answer"}, "does not say in 'key_is'"),
        ({"columns": FOUR, "key": "answer", "key_is": "letter"}, "a valid value for each option"),
        ({"columns": FOUR, "key": "marks", "key_is": "text"}, "marks holds numbers"),
        ({"columns": FOUR, "key": "marks", "key_is": "apart"}, "does not keep its key apart"),
        ({"columns": FOUR, "key": "option1", "key_is": "apart"}, "does not keep its key apart"),
        ({"columns": FOUR}, "must say once which option is right"),
        ({"field": "option1", "key": "marks", "key_is": "index"}, "which holds no list"),
    ],
)
def test_settings_that_would_store_a_wrong_key_are_an_error(use, options, fault):
    use(COLUMNS.keys("question", options=options))

    with pytest.raises(SettingsError, match=fault):
        get_catalog()


@pytest.mark.parametrize(
    ("host", "values", "fault"),
    [
        (NEGATED, None, r"wrong keys would be stored.*to \[False, True\]"),
        (WORDED, None, r"wrong keys would be stored.*to \['yes', 'no'\]"),
        (WORDED, ["y", "n"], "Use one of: 'no', 'yes'"),
        (WORDED, ["no", "no"], "one value twice"),
    ],
)
def test_a_flag_that_is_not_true_for_a_right_option_needs_its_values(use, host, values, fault):
    use(host.keys("question_option", key_values=values))

    with pytest.raises(SettingsError, match=fault):
        get_catalog()


def test_an_option_that_leaves_out_its_flag_reads_as_the_site_will_store_it(use):
    use(NEGATED)

    question = QuestionLayout.of(get_catalog()).read({"text": "Which?"}, [{"text": "Red"}])

    assert question.correct == ["Red"]


def test_a_key_that_is_kept_apart_is_not_given_away_by_its_place(use):
    use(TRIVIA)
    layout = QuestionLayout.of(get_catalog())
    texts = ["Ash", "Elm", "Fir", "Oak"]

    read = [
        layout.as_stored(replace(COLOURS, options=tuple((t, t == key) for t in texts)))
        for key in texts
    ]

    assert [question.correct for question in read] == [[key] for key in texts]
    assert len({tuple(dict(question.options)) for question in read}) == 1


@only(TRIVIA)
def test_a_new_explanation_keeps_the_row_of_a_question_whose_options_have_no_order(site):
    test = quiz(site)
    site.review(site.aid.import_questions(sheet(), test).plan)
    explained = SHEET.replace("Answer\n", "Answer,Explanation\n").replace(",A\n", ",A,Since 1535\n")

    [change] = site.aid.import_questions(sheet(explained), test).plan.operations

    assert (change.action, change.attributes) == ("update", {"explanation": "Since 1535"})

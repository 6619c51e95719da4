import pytest

from teachers_aid import Attachment, TeachersAid
from teachers_aid.chat.tasks import BlindQuestion, ReadQuestions, WriteSection
from teachers_aid.drivers.local import LocalDriver
from tests.drivers.runner import CutOff

SHELF = "Raw meat must be kept on the bottom shelf, where it cannot drip."
SHELVES = " the top shelf; door rack; the salad drawer."


def ask(text, count=1, **task):
    task = WriteSection("Storing food", text, questions=count, types=("multiple_choice",), **task)
    return LocalDriver().perform(task).questions


@pytest.mark.parametrize(
    ("sentence", "opening", "key"),
    [
        (
            "Chilled deliveries must go into the fridge within 15 minutes of their arrival.",
            "Chilled deliveries must go into the fridge within",
            "15 minutes of their arrival",
        ),
        (
            "A lost badge must be reported within one hour, because it opens every door.",
            "A lost badge must be reported within",
            "one hour",
        ),
        (
            "Cool the leftovers within 90 minutes unless they are frozen.",
            "Cool the leftovers within",
            "90 minutes unless they are frozen",
        ),
        (
            "A lost badge must be reported within one (1) hour; the desk then blocks it.",
            "A lost badge must be reported within",
            "one hour",
        ),
        ("A **new** badge costs each volunteer $15.", "A new badge costs each volunteer", "$15"),
        ("La dose du produit reste sous 0,5 litre.", "La dose du produit reste sous", "0,5 litre"),
    ],
)
def test_a_figure_is_asked_in_the_sources_own_words_and_needs_no_model(
    model, sentence, opening, key
):
    (question,) = ask(sentence)

    assert (question.prompt, question.correct) == (f"Storing food – {opening}…", (key,))
    assert len({key, *question.wrong}) == 4
    assert question.quote == sentence.replace("**", "")
    assert model.loads == []


def test_a_wrong_figure_is_good_english_and_nowhere_in_the_section(model):
    text = "A lost badge must be reported within one hour. Lost keys can wait two hours."

    question = ask(text)[0]

    assert question.wrong == ("four hours", "eight hours", "twelve hours")


def test_the_right_figure_does_not_always_stand_in_one_place(model):
    places = set()
    for dish in ("soup", "rice", "stew", "fish", "pasta", "gravy", "custard", "curry"):
        (question,) = ask(f"Leftover {dish} must be cooled within 30 minutes.")
        places.add(sum(int(wrong.split()[0]) < 30 for wrong in question.wrong))

    assert len(places) >= 3


def test_the_model_only_supplies_and_screens_the_wrong_answers(model):
    model.will_write(SHELVES, " D")

    (question,) = ask(SHELF)

    assert question.prompt == "Storing food – Raw meat must be kept on…"
    assert question.correct == ("the bottom shelf",)
    assert question.wrong == ("the top shelf", "the door rack", "the salad drawer")


@pytest.mark.parametrize(
    ("sentence", "asked", "key", "wrong"),
    [
        (
            "Shift leaders must count the guests after every alarm.",
            "Who must count the guests after every alarm?",
            "Shift leaders",
            "Orange crate",
        ),
        (
            "A probe is a thermometer that is pushed into a dish.",
            "What is the name for a thermometer that is pushed into a dish?",
            "A probe",
            "An orange crate",
        ),
        (
            "Soup must be poured into a shallow tray (ST) before closing.",
            "Soup must be poured into…",
            "a shallow tray before closing",
            "an orange crate before closing",
        ),
    ],
)
def test_wrong_answers_take_the_keys_form(model, sentence, asked, key, wrong):
    model.will_write(" orange crate; cooks; vans.", " D")

    (question,) = ask(sentence)

    assert (question.prompt, question.correct) == (f"Storing food – {asked}", (key,))
    assert question.wrong[0] == wrong


@pytest.mark.parametrize(
    "replies",
    [
        (SHELVES, " C"),
        (" the top shelf; the door rack; the very bottom shelf.", " C"),
        (" the top shelf; the door rack; any other shelf.", " C"),
        (" the top shelf; the door rack; the bottom ledge.", " C"),
        (CutOff(" the top shelf; the door rack; the sal"), " C"),
    ],
)
def test_a_wrong_answer_that_may_be_true_or_is_cut_off_goes(model, replies):
    model.will_write(*replies)

    assert ask(SHELF)[0].wrong == ("the top shelf", "the door rack")


def test_too_few_wrong_answers_make_no_question(model):
    model.will_write(" the top shelf; the top shelf; the bottom shelf.")

    assert ask(SHELF) == ()


@pytest.mark.parametrize(
    "text",
    [
        "Raw meat must never be kept on the top shelf.",
        "Raw meat may be kept in a sealed box.",
        "It must be kept on the bottom shelf at all times.",
        "The fridge was bought in 2019 by the trustees.",
        "The rules are set out in Annex 4 of the lease.",
        "Dough rests for about 20 to 30 minutes each day.",
        "Timesheets should reflect the hours and nothing else.",
        "Everything should be set up before the first guest arrives.",
        "Users must wash up and then sign out. Drivers must wash up and then sign out.",
        "Refunds should be signed by the appropriate manager.",
        "A small freezer stays cold for less than 4 hours.",
        "Each shift must be covered by 2 people: a cook and a leader.",
        "Keys must be kept in a secure location.",
        "La viande crue doit rester dans le tiroir inférieur.",
        "## Objectives\n\nList the dishes that go into the walk-in freezer.",
        "Common mistakes:\n\n- Raw meat is kept on the top shelf.",
        "## Myths\n\nLeftovers must be cooled within 5 minutes.",
        "- For frozen meat\n  - Deliveries must be stored within 15 minutes.",
        "Staff must wash within 10 minutes. Staff must wash within the hour as well.",
    ],
)
def test_what_would_mislead_out_of_its_place_is_not_asked(model, text):
    assert ask(text) == ()


def test_a_list_item_keeps_the_words_that_lead_to_it(model):
    (question,) = ask("For frozen meat:\n\n- Deliveries must be stored within 15 minutes.")

    assert question.prompt == "Storing food – For frozen meat: Deliveries must be stored within…"


def test_what_is_already_asked_is_passed_over(model):
    text = "Soup must be cooled within 30 minutes. Rice must be eaten within 24 hours."
    first = ask(text)[0]

    (second,) = ask(text, 2, asked=(first.prompt,))

    assert {first.correct, second.correct} == {("30 minutes",), ("24 hours",)}


def test_a_reading_shows_the_model_only_the_passage_that_matters(model):
    filler = "\n\n".join(f"## Part {n}\n\nThe van is washed on day {n}." for n in range(60))
    question = BlindQuestion("Where is raw meat kept?", "multiple_choice", ("On top", "Lowest"))
    typed = BlindQuestion("Where is raw meat kept?", "short_answer")
    model.will_write(" B")

    answer = LocalDriver().perform(
        ReadQuestions(f"{filler}\n\n## Meat\n\n{SHELF}", (question, typed))
    )

    assert (answer.readings[0].supported, answer.readings[0].quote) == ((1,), SHELF)
    assert answer.readings[1] is None
    assert "van" not in model.requests[0].prompt


def test_a_draft_hands_the_driver_its_tasks_and_gets_a_cited_verdict(model, scope):
    handbook = b"# Kitchen\n\n## Cooling\n\nLeftover soup must be cooled within 30 minutes.\n"
    handbook += b"\nShallow trays cool food faster than deep pots, whatever the dish. " * 3

    def pick_the_key(request):
        return " " + request.prompt.partition(") 30 minutes")[0][-1]

    model.will_write(pick_the_key)
    aid = TeachersAid(scope, LocalDriver())
    result = aid.draft([Attachment.from_bytes(handbook, "k.md")], lessons="verbatim", questions=1)

    (question,) = [op for op in result.plan.operations if op.entity == "question"]
    assert (question.verdict, question.flags) == ("agreed", [])
    assert question.citations[0].quote == "Leftover soup must be cooled within 30 minutes."


def test_a_cap_is_spent_on_the_lessons_that_can_be_asked_about(model, scope):
    chatter = "Nobody knows it all on the first day, so do ask whoever is near. " * 8
    rules = {0: "Soup must be cooled within 30 minutes.", 5: "Rice must be eaten within 24 hours."}
    parts = (f"## Topic {'ABCDEF'[n]}\n\n{rules.get(n, '')} {chatter}" for n in range(6))
    file = Attachment.from_bytes("\n\n".join(["# Kitchen", *parts]).encode(), "k.md")

    result = TeachersAid(scope, LocalDriver()).draft(
        [file], lessons="verbatim", max_questions=2, check=False
    )

    quotes = [op.citations[0].quote for op in result.plan.operations if op.entity == "question"]
    assert quotes == list(rules.values())

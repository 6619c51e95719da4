import pytest

from teachers_aid.conf import QUESTION_TYPES
from teachers_aid.course import Question
from teachers_aid.errors import Refusal
from teachers_aid.quality import check_language

WHERE = "Where do staff meet?"
SPANISH = "Salga por la escalera más cercana y reúnase con el personal en el aparcamiento."


def written(key, *wrong, prompt=WHERE, **more):
    arguments = {"prompt": prompt, "correct_answers": [key], "wrong_answers": list(wrong), **more}
    return Question.from_arguments(arguments, QUESTION_TYPES)


def codes(question):
    return [flag.code for flag in question.ordered(0).require_whole()]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (["B) Yard", "A) Roof", "D) Hall"], ["Yard", "Roof", "Hall"]),
        (["b. Yard", "a. Roof"], ["Yard", "Roof"]),
        (["(2) Yard", "Roof"], ["Yard", "Roof"]),
        (["E. coli", "C. difficile"], None),
        (["1) Stop 2) Call", "1) Call 2) Stop"], None),
        (["1. Mai", "2. Mai"], None),
    ],
)
def test_a_models_labels_are_removed_and_nothing_else(given, kept):
    assert [text for text, _ in written(*given).options] == (kept or given)


def test_options_that_differ_only_by_their_labels_are_refused():
    with pytest.raises(Refusal, match="both a correct and a wrong"):
        codes(written("A. The yard", "B. The yard"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (written("b", "a", "c"), ["label_for_answer"]),
        (written("B", "The roof", "The hall"), ["label_for_answer"]),
        (written("B", "A", "C", prompt="Which class of fire is burning oil?"), []),
        (written("Yard", "Roof", explanation="Option A is correct."), ["names_a_position"]),
        (written("Yard", "Roof", explanation="La opción B es correcta."), ["names_a_position"]),
        (written("Yard", "Roof", explanation="Answer a call from there."), []),
        (written("Option A plan", "Roof", explanation="Option A covers it."), []),
        (written("if a:\n    b()\nc()", "if a:\n    b()\n    c()"), []),
    ],
)
def test_letters_that_mean_nothing_once_shuffled_are_flagged(question, expected):
    assert codes(question) == expected


@pytest.mark.parametrize(
    ("prompt", "key", "other"),
    [
        ("It is so.", "true", "False"),
        (SPANISH, "Verdadero", "Falso"),
        (SPANISH, "No", "Sí"),
        ("Il personale si riunisce nel cortile con gli altri.", "Falso", "Vero"),
        ("Das ist so.", "FALSCH", "WAHR"),
    ],
)
def test_true_or_false_is_completed_in_its_own_language(prompt, key, other):
    assert written(key, prompt=prompt, type="true_false").wrong == [other]


@pytest.mark.parametrize(
    ("source", "is_wrong"),
    [
        (SPANISH, True),
        ("Wyjdź najbliższymi schodami i zbierz się na parkingu.", True),
        ("Go down the closest steps, and then gather in the yard.", False),
        ("Evacuation: nearest stairs. Meet: car park. Never: lift.", False),
    ],
)
def test_only_a_plain_change_of_language_is_flagged(source, is_wrong):
    lesson = "Leave by the nearest stairs and meet in the car park, and never use the lift."

    assert bool(check_language("lesson", lesson, source)) == is_wrong

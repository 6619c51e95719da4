import pytest

from teachers_aid.quality import QuestionIndex

BADGE = ("How soon must a lost badge be reported?", "Within 2 hours")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BADGE, ("how soon must a LOST badge be reported", ["within 2 hours."])),
        (BADGE, ("How quickly do you have to report a lost badge?", "Two hours")),
        (BADGE, ("Within how many hours must staff report a lost badge?", "2 hours")),
        (("What is the capital of Peru?", "Lima"), ("Which city is Peru's capital?", "Lima")),
        (("Ice floats on water.", "True"), ("True or false: ice floats on water.", "True")),
        (("Which are metals?", ["Iron", "Tin"]), ("Which of these are metals?", ["Tin", "Iron"])),
        (("访客在哪里登记？", "前台"), ("访客在哪里登记", "前台")),
    ],
)
def test_a_reworded_question_is_a_duplicate(first, second):
    index = QuestionIndex()
    index.add(*first)
    assert index.duplicate_of(*second) == first[0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BADGE, ("How soon must a lost laptop be reported?", "Within 1 hour")),
        (BADGE, ("How soon must a lost laptop be reported?", "Within 2 hours")),
        (("What is 12 + 7?", "19"), ("What is 12 + 8?", "20")),
        (("What is 2 + 2?", "4"), ("What is 2 * 2?", "4")),
        (("Which is a metal?", "Iron"), ("Which is a metal?", "Tin")),
        (("Level 2 needs a code.", "True"), ("Level 3 needs a code.", "True")),
        (("Vitamin A is stored in fat.", "True"), ("Vitamin D is stored in fat.", "True")),
        (("Guests may park here.", "False"), ("Guests may not park here.", "False")),
        (("Who signs before a trip?", "The head"), ("Who signs after a trip?", "The head")),
    ],
)
def test_another_number_subject_or_key_makes_another_question(first, second):
    index = QuestionIndex()
    index.add(*first)
    assert index.duplicate_of(*second) is None


def test_an_early_question_is_found_among_thousands_like_it():
    index = QuestionIndex()
    rooms = [a + b + c + "n" for a in "bdfgklmpvz" for b in "aeiou" for c in "bdfgklmpvz"]
    for floor in range(4):
        for room in rooms:
            index.add(f"Who holds the key to the {room} room on floor {floor}?", "The porter")

    found = index.duplicate_of("On floor 0, who holds the spare babn room key?", "Porter")

    assert found == "Who holds the key to the babn room on floor 0?"

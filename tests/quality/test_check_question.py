import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.quality import check_question

PROMPT = "Who signs the visitor book?"
WRONG = ["The driver", "The porter"]


def codes(prompt=PROMPT, correct="The guest", wrong=WRONG, **more):
    return [finding.code for finding in check_question(prompt, correct, wrong, **more)]


def test_a_fair_question_of_each_type_has_no_findings():
    assert codes() == []
    assert codes(correct=["The guest", "The host"]) == []
    assert codes("Guests must not smoke.", "True", ["False"]) == []
    assert codes("Guests sign the ____.", ["book", "Book"], []) == []


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ({"prompt": " "}, "empty_prompt"),
        ({"correct": []}, "no_key"),
        ({"correct": ""}, "no_key"),
        ({"wrong": ["The driver", " "]}, "empty_option"),
        ({"wrong": ["The driver", "the  Driver."]}, "duplicate_options"),
        ({"wrong": ["The driver", "THE GUEST"]}, "duplicate_options"),
        ({"correct": "No", "wrong": ["no", "Yes"]}, "duplicate_options"),
        ({"correct": ["The guest", "The host"], "type": "multiple_choice"}, "option_count"),
        ({"wrong": [], "type": "multiple_choice"}, "option_count"),
        ({"wrong": [], "type": "multiple_select"}, "option_count"),
        ({"type": "true_false"}, "option_count"),
        ({"type": "short_answer"}, "option_count"),
    ],
)
def test_a_question_that_cannot_be_marked_is_broken(question, code):
    arguments = {"prompt": PROMPT, "correct": "The guest", "wrong": WRONG} | question
    assert [(found.code, found.broken) for found in check_question(**arguments)] == [(code, True)]


@pytest.mark.parametrize(
    "pair",
    [
        ("C++", "C#"),
        ("-5", "5"),
        ("1.5", "15"),
        ("Co", "CO"),
        ("5 mW", "5 MW"),
        ("Aa", "aa"),
        ("its", "it's"),
        ("x²", "x2"),
        ("si", "sí"),
        (".", ".."),
    ],
)
def test_options_that_a_sign_or_a_capital_sets_apart_are_not_duplicates(pair):
    assert codes(correct=pair[0], wrong=[pair[1]]) == []


def test_case_matters_in_a_question_about_writing():
    assert codes("Which is capitalised properly?", "Monday", ["monday", "MONDAY"]) == []


def test_a_key_that_stands_out_by_length_is_flagged_but_not_broken():
    (finding,) = check_question(PROMPT, "Every guest who comes in", WRONG)

    assert (finding.code, finding.broken) == ("longest_is_key", False)
    assert codes(correct="Receptionist's representative") == []
    assert codes(correct="Every guest who comes in", wrong=["Every driver who parks"]) == []
    assert codes("谁签名？", "每一位进入大楼的访客", ["司机", "门卫"]) == ["longest_is_key"]


@pytest.mark.parametrize(
    "option",
    [
        "All of the above",
        "none of the above.",
        "None of these",
        "All of them",
        "All the options are correct",
        "All are correct",
        "Everything listed above",
        "Neither of these answers",
        "No answer is correct",
        "Both A and B",
        "Todas las anteriores",
        "Aucune de ces réponses",
    ],
)
def test_all_or_none_is_found_in_any_wording(option):
    assert codes(wrong=["The driver", option]) == ["all_or_none"]


@pytest.mark.parametrize(
    "option",
    [
        "None",
        "All but one",
        "All of the staff",
        "All floors above the third",
        "No response",
        "Both",
    ],
)
def test_an_ordinary_all_or_none_is_left_alone(option):
    assert codes(wrong=["The driver", option]) == []


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("The ____ signs the book.", ["blank_in_stem"]),
        ("The [blank] signs the book.", ["blank_in_stem"]),
        ("Who calls __init__ here?", []),
        ("Who does NOT sign the book?", ["negative_stem"]),
        ("Which of these is **not** a visitor?", ["negative_stem"]),
        ("Which person doesn't sign?", ["negative_stem"]),
        ("All of the following sign the book except:", ["negative_stem"]),
        ("Which statement is false?", ["negative_stem"]),
        ("Who is least likely to sign?", ["negative_stem"]),
        ("When a van arrives, who is not asked to sign?", ["negative_stem"]),
        ("Who signs if the book is not at the desk?", []),
        ("The pen does not work. Who fetches another?", []),
        ("Who helps a visitor who cannot write?", []),
        ("Why must you not prop the door open?", []),
        ('Who puts up the "Do not enter" sign?', []),
        ("Who reports a false alarm?", []),
        ("Which column is NOT NULL?", []),
        ("Who must sign at least once?", []),
        ("When a guest arrives, who signs?", ["answer_in_stem"]),
        ("Does the guest or the host sign?", []),
        ("Who signs for a guest, a driver and a porter?", []),
        ("Who signs the guestbook?", []),
        ("According to the passage, who signs?", ["refers_to_source"]),
    ],
)
def test_the_stem_is_checked(prompt, expected):
    assert codes(prompt) == expected


def test_a_result_that_is_also_in_the_sum_gives_nothing_away():
    assert codes("What is 7 × 1?", "7", ["1", "8"]) == []


@pytest.mark.parametrize(
    ("wrong", "flagged"),
    [
        (["10", "40", "30"], True),
        (["$1,000", "$90", "$250"], True),
        (["2 days", "30 minutes", "1 hour"], True),
        (["Six", "Two", "Ten"], True),
        (["10", "30", "40"], False),
        (["40", "30", "10"], False),
        (["30 minutes", "1 hour", "2 days"], False),
        (["-5", "0.5", "2"], False),
        (["9 am", "1 pm", "5 pm"], False),
        (["5 kg", "1 m", "9 s"], False),
    ],
)
def test_wrong_answers_whose_numbers_are_out_of_order_are_flagged(wrong, flagged):
    assert codes(correct="20", wrong=wrong) == ["unsorted_numbers"] * flagged


def test_the_shown_order_decides_where_it_is_known():
    assert codes(correct="2", wrong=["3", "1", "4"], options=["1", "2", "3", "4"]) == []
    assert codes(correct="2", wrong=["1", "3"], options=["2", "1", "3"]) == ["unsorted_numbers"]


def test_options_that_carry_letters_are_flagged_unless_their_order_is_fixed():
    question = {"correct": "B) Guest", "wrong": ["A) Driver", "C) Porter"]}

    assert codes(**question) == ["lettered_options"]
    assert codes(**question, options=["A) Driver", "B) Guest", "C) Porter"]) == []


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.text(min_size=1).filter(str.strip), st.lists(st.text(), max_size=3))
def test_a_key_among_the_wrong_answers_is_always_broken(prompt, key, wrong):
    assert "duplicate_options" in codes(prompt, key, [*wrong, key])

from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.quality import check_question, order_options


def key_positions(count, questions):
    wrong = ["ash", "elm", "fir", "yew"][: count - 1]
    orders = (order_options(f"Tree {n}?", "oak", wrong, n) for n in range(questions))
    return [order.index(("oak", True)) for order in orders]


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_keys_are_spread_evenly(count):
    assert Counter(key_positions(count, 60)) == dict.fromkeys(range(count), 60 // count)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_the_last_key_says_little_about_the_next(count):
    steps = Counter((b - a) % count for a, b in pairwise(key_positions(count, 600)))
    assert len(steps) == count
    assert max(steps.values()) / 600 < 1 / count + 0.17


def test_the_order_is_the_same_in_every_process():
    assert key_positions(4, 8) == [1, 0, 3, 2, 0, 1, 2, 3]


@pytest.mark.parametrize(
    "ordered",
    [
        ["-5", "0.5", "2", "10"],
        ["$90", "$250", "$1,000", "$1.5 million"],
        ["5%", "12.5%", "100%"],
        ["0,5 l", "750 ml", "2 l"],
        ["Within 30 minutes", "Within one hour", "Within 2 days", "Within a week"],
        ["1 day", "2 days", "10 days"],
        ["1 copy", "2 copies", "10 copies"],
        ["1/4", "1/3", "1/2"],
        ["1-2 years", "3-5 years", "10-12 years"],
        ["2025-04-03", "2026-03-04", "2026-04-03"],
        ["Two", "Three", "Twenty-one"],
        ["2", "10", "None of the above"],
        ["True", "False"],
        ["Yes", "No"],
    ],
)
def test_options_with_an_order_of_their_own_keep_it(ordered):
    for index, key in enumerate(ordered):
        wrong = [text for text in reversed(ordered) if text != key]
        assert order_options("How much?", key, wrong, index) == [(t, t == key) for t in ordered]


def test_all_of_the_above_stays_last_even_as_the_key():
    for index in range(8):
        order = order_options("Which?", "All of the above", ["ash", "elm", "fir"], index)
        assert order[-1] == ("All of the above", True)


def test_accepted_answers_keep_their_order():
    assert order_options("Tree?", ["oak", "an oak"], [], 3) == [("oak", True), ("an oak", True)]


options = st.text(max_size=8) | st.from_regex(
    r"\$?-?\d{1,4}([.,/]\d{1,3})?( days)?", fullmatch=True
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(options, min_size=2, max_size=6, unique=True), st.integers(0, 500))
def test_ordering_keeps_every_option_and_satisfies_the_check(texts, index):
    key, *wrong = texts
    order = order_options("Which?", key, wrong, index)

    assert sorted(order) == sorted((text, text == key) for text in texts)
    assert order == order_options("Which?", [key], wrong[::-1], index)
    findings = check_question("Which?", key, wrong, options=[text for text, _ in order])
    assert "unsorted_numbers" not in [finding.code for finding in findings]

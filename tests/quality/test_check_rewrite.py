import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.quality import check_rewrite


def codes(source, rewritten):
    return [finding.code for finding in check_rewrite(source, rewritten)]


@pytest.mark.parametrize(
    ("source", "rewritten"),
    [
        ("Bring twenty-five copies.", "Bring **25** copies."),
        ("It costs $1,500.00, or 10 per cent.", "It costs $1500, or 10%."),
        ("We have 2 million users.", "We have 2,000,000 users."),
        ("Reply within one (1) hour.", "Reply within 60 minutes."),
        ("Reply within an hour.", "There is a 1-hour limit."),
        ("Apply by March 3rd at 5 pm.", "Apply by 17:00 on 3 March."),
        ("Mix, then bake.", "## 1. Method\n\nFollow these two steps:\n\n1. Mix.\n2) Bake."),
        ("Mix, then bake.", "**Step 1:** Mix.\n\n### Step 2\n\nBake."),
        ("4.2 Mix it.[^7]", "Mix it."),
        ("Nobody parks here.", "No one parks here."),
        ("Bring 1 pen.", "Bring one pen."),
        ("See https://x.example/a_1/.", "See [the page](https://x.example/a_1)."),
        ("Write to first\\_aid@x.example.", "Write to [us](mailto:First_Aid@x.example)."),
        ("Call (202) 555-0147.", "Call 202-555-0147."),
        ("<p>Bring 3 pens.</p>", '<ol start="4"><li>Bring three pens.</li></ol>'),
        ("Away for three or more consecutive days.", "Away for 3 or more days in a row."),
        ("It costs 1,500.50 and weighs 2.5 kg.", "Cuesta 1.500,50 y pesa 2,5 kg."),
        ("From the eighth day.", "From day 8."),
        ("We have 2,000,000 users.", "We have 2 million users."),
        ("Mix, then bake.", "There are 2 easy steps."),
        ("| Fridge | 5°C |", "Keep the fridge at 5 degrees."),
        ("Staff shall bring 3 pens.", "Pens are welcome."),
    ],
)
def test_other_wording_numbering_and_markup_are_no_change(source, rewritten):
    assert codes(source, rewritten) == []


@pytest.mark.parametrize(
    ("source", "rewritten", "expected"),
    [
        ("Bring pens.", "Bring 4 pens.", ["added_number"]),
        ("Add 1.5 cups.", "Add 15 cups.", ["added_number"]),
        ("Reply in 2 hours.", "Reply in 3 hours.", ["added_number"]),
        ("Write to a@x.example.", "Write to b@x.example.", ["added_address"]),
        ("Call us.", "Call +44 20 7946 0018.", ["added_address"]),
    ],
)
def test_a_figure_or_an_address_that_the_source_has_nowhere_is_flagged(source, rewritten, expected):
    assert codes(source, rewritten) == expected


def test_the_message_names_the_facts_and_stays_short():
    (finding,) = check_rewrite("Rooms.", "Rooms: " + ", ".join(map(str, range(11, 41))))

    assert '"11", "12", "13", "14", "15" and 25 more' in finding.message
    assert not finding.broken


PIECES = ["must ", "not ", "1. ", "two ", "days", "\n", "a@b.co", "3,5", "http://a", "May 4", "**"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_a_text_agrees_with_itself(text):
    assert check_rewrite(text, text) == []

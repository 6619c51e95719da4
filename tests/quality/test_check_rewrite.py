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
        ("Staff shall wear a badge.", "You must wear your badge."),
        ("Staff must wear a badge.", "Staff are required to wear a badge."),
        ("Spills must be reported within 2 hours.", "Report spills within two hours."),
        ("Report spills to the porter.", "You must report spills to the porter."),
        (
            "It is critical to notify the desk within 1 hour.",
            "You must tell the desk all you know in one hour.",
        ),
        ("You must not share passwords.", "Never share your password."),
        ("Staff must lock doors and shut windows.", "Staff must:\n\n- lock doors\n- shut windows"),
        ("Staff must:\n\n- lock doors\n- shut windows", "Lock the doors and shut the windows."),
        ("Guests must use the lift.", "Guests must not use anything other than the lift."),
        ("Guests must sign the book.", "Guests have to sign the book, so we can find them."),
    ],
)
def test_other_wording_numbering_and_markup_are_no_change(source, rewritten):
    assert codes(source, rewritten) == []


@pytest.mark.parametrize(
    ("source", "rewritten", "expected"),
    [
        ("Bring 3 pens.", "Bring pens.", ["lost_number"]),
        ("Bring pens.", "Bring four pens.", ["added_number"]),
        ("Add 1.5 cups.", "Add 15 cups.", ["lost_number", "added_number"]),
        ("Store at -18 °C.", "Store at 18 °C.", ["lost_number", "added_number"]),
        ("Reply in 2 hours.", "Reply in 2 days.", ["lost_deadline", "added_deadline"]),
        ("Reply in 3 working days.", "Reply in 3 days.", ["lost_deadline", "added_deadline"]),
        ("Apply by Friday.", "Apply soon.", ["lost_deadline"]),
        ("Apply by 3 March.", "Apply by 3 May.", ["lost_deadline", "added_deadline"]),
        ("See [this](https://x.example/a).", "See this.", ["lost_address"]),
        ("Write to a@x.example.", "Write to b@x.example.", ["lost_address", "added_address"]),
        ("Call us.", "Call +44 20 7946 0018.", ["added_address"]),
        ("Staff must wear a badge. Tea is free.", "Tea is free.", ["lost_rule"]),
        ("Staff must wear a badge.", "Staff should wear a badge.", ["lost_rule"]),
        ("Staff shall meet the requirements.", "Staff may meet the requirements.", ["lost_rule"]),
        ("Staff must wear a badge.", "Staff do not have to wear a badge.", ["lost_rule"]),
        ("Staff should wear a badge.", "Staff must wear a badge.", ["added_rule"]),
        ("Staff must not run.", "Staff must run.", ["lost_rule", "added_rule"]),
        ("Staff must wear a badge. Staff must lock up.", "Staff must wear badges.", ["lost_rule"]),
        ("Gäste müssen sich anmelden.", "Gäste können sich anmelden.", ["lost_rule"]),
    ],
)
def test_a_lost_or_added_fact_is_flagged(source, rewritten, expected):
    assert codes(source, rewritten) == expected


def test_the_message_names_the_facts_and_stays_short():
    (finding,) = check_rewrite("Rooms: " + ", ".join(map(str, range(11, 41))), "Rooms.")

    assert '"11", "12", "13", "14", "15" and 25 more' in finding.message
    assert not finding.broken


PIECES = ["must ", "not ", "1. ", "two ", "days", "\n", "a@b.co", "3,5", "http://a", "May 4", "**"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_a_text_agrees_with_itself(text):
    assert check_rewrite(text, text) == []

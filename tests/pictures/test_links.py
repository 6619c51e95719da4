import pytest

from teachers_aid import markup
from teachers_aid.pictures import links

KEY = "ab" * 16
LINK = f"![A valve](picture:{KEY})"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("One.\n\nP\n\nTwo.", "One.\n\nTwo."),
        ("P\n\nP P\n\nTwo.\n\nP", "Two."),
        ("One.\nP\n\nTwo.", "One.\n\nTwo."),
        ("Hit P now.", "Hit now."),
        ("- One\n- P\n- Two", "- One\n- Two"),
        ("| a | P |\n|---|---|", "| a | |\n|---|---|"),
        ("One.\n\n[P](https://a.example)\n\n**P**\n\nTwo.", "One.\n\nTwo."),
        ("One.\\\nP\n\nTwo.", "One.\n\nTwo."),
        ("`P` and\n\n```\nP\n```", "`P` and\n\n```\nP\n```"),
    ],
)
@pytest.mark.parametrize("picture", [LINK, "[Picture]", "[Picture: A \\[big\\] valve]"])
def test_a_picture_that_goes_leaves_no_gap(text, left, picture):

    text, left = (each.replace("P", picture) for each in (text, left))

    assert links.without_placeholders(links.exchanged(text, lambda each: "")) == left


@pytest.mark.parametrize("text", [f"See {LINK}.", f'<p><img alt="a > b" src="picture:{KEY}"></p>'])
def test_keys_become_addresses_and_back(text):
    address = f"https://cdn.example/m/teachers_aid/12345678/{'0' * 32}-{KEY}.png"
    stored = links.with_addresses({"options": [text]}, {KEY: address}.get)

    assert address in stored["options"][0]
    assert links.with_keys(stored) == {"options": [text]}


def test_a_picture_is_the_only_markup_in_a_questions_text():
    text = f"Is <b> *bold*? {LINK}"

    assert markup.safe_html(markup.plain_to_html(text)).count("<") == 1
    assert markup.html_to_plain(markup.safe_html(markup.plain_to_html(text))) == text
    assert markup.plain_to_markdown(text) == f"Is &lt;b> \\*bold\\*? {LINK}"

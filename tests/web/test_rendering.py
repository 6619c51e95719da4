import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.proposals.presenter.diff import word_diff
from teachers_aid.proposals.presenter.rendering import readable, rich

texts = st.lists(st.sampled_from(["a", "bb", " ", " ", ". ", "\n", "<b>", "&"]), max_size=30).map(
    "".join
)


@pytest.mark.parametrize("kind", [None, "markdown", "html", "text"])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<p><img src="https://example.org/a.png" onerror="alert(1)"></p>',
        "![x](https://example.org/a.png)",
        '<p><a href="javascript:alert(1)" title="<img src=x onerror=alert(1)>">x</a></p>',
        '<p style="position:fixed" id="toast" class="bar" data-send>x</p>',
        '<div><form action="/"><button>Keep</button></form><svg><image href="x"/></svg></div>',
    ],
)
def test_rendered_text_has_nothing_that_runs_loads_or_poses_as_the_page(text, kind):
    tags = re.sub(r'title="[^"]*"', "", " ".join(re.findall(r"<\w[^>]*>", rich(text, kind))))
    assert not re.search(r"script|img|svg|form|button|style|onerror|id=|data-|bar", tags)


def test_a_picture_is_named_with_its_address():
    assert "Picture: A lathe https://example.org/a.png" in rich(
        "![A lathe](https://example.org/a.png)"
    )


def test_a_changed_address_in_html_shows_in_the_diff():
    old, new = (readable(f'<p><a href="https://{h}.org/">Help</a></p>', "html") for h in "ab")
    assert "<del>a</del><ins>b</ins>" in word_diff(old, new)


def test_neighbouring_changed_words_read_as_one_change():
    assert (
        word_diff("Within 2 hours.", "Within 1 hour.")
        == "Within <del>2 hours</del><ins>1 hour</ins>."
    )


def test_one_change_in_a_huge_text_is_found_and_the_rest_is_shortened():
    half = "The same again. " * 20_000
    shown = word_diff(f"{half}Old. {half}", f"{half}New. {half}")
    assert "<del>Old</del><ins>New</ins>" in shown
    assert len(shown) < 500


@settings(derandomize=True, max_examples=200)
@given(texts, texts)
def test_a_diff_holds_both_versions_as_text(old, new):
    shown = word_diff(old, new)
    for version, other in ((old, "ins"), (new, "del")):
        left = re.sub(rf"<{other}>.*?</{other}>|</?(?:ins|del)>", "", shown, flags=re.DOTALL)
        assert "<" not in left
        assert html.unescape(left) == version

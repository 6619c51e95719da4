import textwrap
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from teachers_aid import ChangeOperation, PlanApplier, Proposals, TeachersAid, markup
from teachers_aid.errors import PlanError
from tests.hosts.school import models as school
from tests.support import markdown, plan_of

RUNS = [
    "<script>alert(1)</script>",
    "<SCRIPT/src=//x.test/a.js>",
    "<img src=x onerror=alert(1)>",
    "<img src=x\nOnError\n=alert(1)",
    '<img title=">" onload="go()">',
    "<svg/onload=alert(1)>",
    "<iframe srcdoc='x'>",
    '<a href="javascript:alert(1)">x</a>',
    '<a href=" jav&#x09;ascript&colon;alert(1)">x</a>',
    "[x](javascript:alert(1))",
    "[x]( <JaVaScRiPt:alert(1)> )",
    "[x](java&#115;cript:alert(1))",
    "[x]\n\n[x]: javascript:alert(1)",
    "<javascript:alert(1)>",
    "[x](data:text/html;base64,PHNjcmlwdD4=)",
    '<img title="`" onerror=alert(1) alt="`">',
    "\\<script>alert(1)\\</script>",
    '<a href="' + " \t" * 10 + 'javascript:alert(1)">x</a>',
    "> [x](\n> javascript:alert(1))",
    "> [x]:\n> javascript:alert(1)\n\n[x]",
    '<a href="&#00000000000106;avascript:go()">x</a>',
]
HARMLESS = [
    "JavaScript: the basics",
    "<b>JavaScript: the basics</b>",
    "&#" + "1" * 5_000 + ";",
    "Lesson 2: JavaScript: functions",
    "If a < b and once = true, then b > a.",
    "Use <b>bold</b> when online = yes.",
    "Write to <safety@example.org> or see <https://example.org>.",
    "Raw data: text/html is a media type. R&D",
]
SAMPLE = "Use `<script>`:\n\n```html\n<script>\n\n  go(1 < 2)\n</script>\n```"


def runnable_parts(html):
    found = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found.extend([tag] if tag in ("script", "iframe", "svg") else [])
            for name, value in attributes:
                address = "".join((value or "").lower().split())
                if name.startswith("on") or address.startswith(("javascript:", "data:text")):
                    found.append(name)

    Parser().feed(f"{html}>")
    return found


def rendered_carelessly(text):
    parser = MarkdownIt("commonmark")
    parser.validateLink = lambda url: True
    return parser.render(text)


@pytest.fixture
def store(scope, site, configure):
    def store(body, kind=None):
        configure(lesson={"markup": {"body": kind} if kind else {}})
        plan = plan_of(ChangeOperation.update("lesson", site.lesson.pk, {"body": body}))
        proposals = Proposals(scope)
        proposal = proposals.create(plan)
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)
        return school.Lesson.objects.get().body

    return store


@pytest.mark.parametrize("text", RUNS)
def test_without_a_stated_markup_what_could_run_is_refused_in_any_field(scope, site, text):
    plan = plan_of(ChangeOperation.update("lesson", site.lesson.pk, {"title": text}))

    with pytest.raises(PlanError, match=r"\['ENTITIES'\]\['lesson'\]\['markup'\]"):
        PlanApplier(scope).apply(plan)


@pytest.mark.parametrize("text", HARMLESS)
@pytest.mark.parametrize("kind", [None, "markdown", "text"])
def test_harmless_text_is_stored_as_it_is(store, text, kind):
    assert store(text, kind) == text


@pytest.mark.parametrize("text", RUNS)
def test_nothing_runs_where_the_markup_is_stated(store, text):
    assert runnable_parts(store(f"Before.\n\n{text}", "html")) == []
    assert runnable_parts(rendered_carelessly(store(f"Before.\n\n{text}", "markdown"))) == []


def test_markdown_becomes_html_and_code_samples_survive(store):
    html = store(f"# Tags\n\n| a |\n|---|\n| **b** |\n\n{SAMPLE}", "html")

    assert html.startswith("<h1>Tags</h1>")
    assert "<td><strong>b</strong></td>" in html
    assert "<code>&lt;script&gt;</code>" in html
    assert "&lt;script&gt;\n\n  go(1 &lt; 2)\n&lt;/script&gt;" in html


def test_words_in_angle_brackets_are_not_lost_on_an_html_site(store):
    text = "Name it <surname>_<date>.pdf. Put <script> last, or <!-- never. Do step 4."

    assert markup.html_to_plain(store(text, "html")) == text


def test_code_samples_survive_in_markdown_beside_a_real_script(store):
    assert store(SAMPLE, "markdown") == SAMPLE
    assert store(f"{SAMPLE}\n\n<script>go()</script>", "markdown").startswith(SAMPLE)


def test_a_plain_text_site_gets_no_markdown_from_a_draft(scope, configure):
    configure(lesson={"markup": {"body": "text"}})
    file = markdown("# A\n\n**Always** see [the map](https://example.org):\n\n1. Go\n2. `<b>`")

    lesson = TeachersAid(scope).draft([file], "", "verbatim", 0).plan.operations[-1]

    assert lesson.attributes["body"] == "Always see the map (https://example.org):\n\n1. Go\n2. <b>"


def test_an_undo_puts_back_the_hosts_own_markup_untouched(store, scope, site):
    own = '<iframe src="https://video.example.org/1"></iframe>'
    school.Lesson.objects.update(body=own)
    store("New text", "html")
    proposals = Proposals(scope)

    undo = proposals.undo(proposals.all().get().id)
    proposals.approve(undo.id, undo.digest)
    proposals.apply(undo.id)

    assert school.Lesson.objects.get().body == own


PIECES = [
    *RUNS,
    "`",
    "```\n",
    "\n",
    "\n\n",
    "    ",
    "- ",
    "> ",
    "<p>",
    "</p>",
    "<pre>",
    "<td>",
    '"',
]
PIECES += ["*a*", "\\", "&lt;", "<!--", "-->", "<a ", "[", "](", ")", "text", "<div>", "<b>"]
PIECES += ["$", "$$\n", "<code>", "</code>"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_cleaning_is_safe_and_cleaning_again_changes_nothing(text):
    html, cleaned = markup.to_html(text), markup.safe_markdown(text)

    assert runnable_parts(html) == runnable_parts(rendered_carelessly(cleaned)) == []
    assert markup.to_html(html) == html
    if not markup.could_run(sealed := markup.seal_samples(text)):
        assert runnable_parts(sealed) == runnable_parts(rendered_carelessly(sealed)) == []
        assert markup.seal_samples(sealed) == sealed
    assert markup.safe_markdown(cleaned) == cleaned


@pytest.mark.parametrize(
    "typed",
    [
        "__init__",
        "2*3*4",
        "# 1",
        "1984.",
        "- 5",
        "> 3",
        "<b>",
        "[a](b)",
        "&lt;",
        "a\\*b",
        "C:\\<x>",
    ],
)
def test_plain_text_shows_as_typed_in_a_markdown_field(typed):
    stored = markup.plain_to_markdown(typed)

    assert markup.html_to_plain(markup.to_html(stored)) == typed
    assert markup.unescape_markdown(stored) == typed


@pytest.mark.parametrize(
    "typed", ["What is 2 * 3?", "snake_case", "-5", "1.5", "R&D", "a < b", "#1"]
)
def test_ordinary_text_needs_no_escape_in_a_markdown_field(typed):
    assert markup.plain_to_markdown(typed) == typed


SAMPLES = [
    "<script>\n\n  go(a[0] * b * c, `x`, 1 < 2)\n</script>",
    '<form onsubmit="go()">\n  <a href="javascript:go()">[a](javascript:b)</a>\n</form>',
]


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("indent", ["", "   ", "> "])
def test_without_a_stated_markup_a_code_sample_is_kept_and_inert(store, sample, indent):
    fenced = textwrap.indent(f"```html\n{sample}\n```", indent, lambda line: True)

    stored = store(f"1. Use `<script>` or \\<form>:\n\n{fenced}\n\nDone.")

    for page in (stored, rendered_carelessly(stored)):
        assert runnable_parts(page) == []
        for shown in (sample, "Use <script> or <form>:", "Done."):
            assert shown in markup.html_to_plain(page)


def test_a_tag_in_a_subheading_is_only_words(scope):
    file = markdown(
        "# HTML\n\n## Sending\n\nA page can send.\n\n### The `<form>` tag\n\nIt does so."
    )

    plan = TeachersAid(scope).draft([file], lessons="verbatim", questions=0).plan

    [body] = [op.attributes["body"] for op in plan.operations if op.entity == "lesson"]
    assert "The &lt;form> tag" in body


def test_without_a_stated_markup_a_handbook_on_html_keeps_its_lessons(scope):
    file = markdown(f"# The `<script>` tag\n\nLoad it last, as the page needs it.\n\n{SAMPLE}")

    result = TeachersAid(scope).draft([file], "", "verbatim", 0)

    assert not result.coverage.failed
    assert "go(1 < 2)" in markup.html_to_plain(result.plan.operations[-1].attributes["body"])


def test_a_models_links_are_spelt_out_on_a_plain_text_site(scope, site, configure):
    configure(lesson={"markup": {"body": "text"}})
    plan = plan_of()
    [tool] = [each for each in TeachersAid(scope).tools(plan) if each.name == "propose_lesson"]
    body = 'See [the map](https://example.org/a_(b) "Map"). 2*3*4 is rows[0](x).'

    tool.run({"module_id": site.module.pk, "title": "Maps", "body": body})

    stored = plan.operations[0].attributes["body"]
    assert stored == "See the map (https://example.org/a_(b)). 2*3*4 is rows[0](x)."


@pytest.mark.parametrize(
    "formula",
    [
        r"\(a_1 * b_1 * c\)",
        r"$\{1, 2\}$",
        "$a<b$",
        "$x*y*z$",
        "$$\na = b\n- c\n$$",
        "\\[\na \\\\[2pt]\n+ b\n\\]",
        r"\[ x_1 * y_1 * z \]",
        "\\begin{align*}\na &= b \\\\\n- c &= d\n\\end{align*}",
    ],
)
@pytest.mark.parametrize("before", ["", "So\n", "- So\n\n"])
def test_latex_survives_every_conversion(formula, before):
    text = before + formula

    assert formula in markup.html_to_plain(markup.to_html(text))
    assert formula in markup.markdown_to_plain(text)
    assert markup.safe_markdown(text) == text


def test_money_and_escaped_brackets_are_no_formulas():
    text = r"From $5 to **more** than $10 \[sic\]."

    assert markup.markdown_to_plain(text) == "From $5 to more than $10 [sic]."


@pytest.mark.parametrize("kind", [None, "html", "markdown", "text"])
def test_latex_reaches_a_verbatim_lesson_as_it_was_typed(scope, configure, kind):
    configure(lesson={"markup": {"body": kind} if kind else {}})
    formulas = [r"\(a_1 * b_1 * c\)", "$x_{i} + y_{i}$", r"$\{1, 2\}$", "$$\na = b\n- c\n$$"]
    file = markdown("# Maths\n\nThe area is {} and {} holds for {}.\n\n{}".format(*formulas))

    body = (
        TeachersAid(scope).draft([file], "", "verbatim", 0).plan.operations[-1].attributes["body"]
    )

    assert [formula for formula in formulas if formula not in body] == []

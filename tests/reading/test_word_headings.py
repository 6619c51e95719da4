import pytest

from tests.reading.ooxml_files import cell, p, row, run, style, table, word

PROSE = p("Visitors sign the book at the desk and wear a badge for the whole of their stay.")


def bold(text, size=20):
    return p(run(text, f'<w:b/><w:sz w:val="{size}"/>'))


def outline(document):
    return [(section.level, section.heading) for section in document.sections if section.heading]


def test_headings_come_from_outline_levels_through_styles_in_any_language():
    styles = (
        style("berschrift1", "heading 1")
        + style("Kapitel", paragraph='<w:outlineLvl w:val="1"/>')
        + style("Anhang", based_on="Kapitel")
        + style("Inhalt", based_on="berschrift1", paragraph='<w:outlineLvl w:val="9"/>')
        + style("Kreis", based_on="Kreis")
    )
    names = ("berschrift1", "Anhang", "Inhalt", "Kreis")
    body = "".join(p(name, style=name) for name in names) + p("Direkt", '<w:outlineLvl w:val="2"/>')

    assert outline(word(body, styles=styles)) == [(1, "berschrift1"), (2, "Anhang"), (3, "Direkt")]


def test_a_heading_is_plain_text_and_its_link_follows_it():
    content = run("CO", "<w:b/>") + run("2", '<w:vertAlign w:val="subscript"/>') + run(" ")
    content += f'<w:hyperlink r:id="hyperlink">{run("rules")}</w:hyperlink>'

    document = word(p(content, style="Heading1"), links={"hyperlink": "https://example.org"})

    assert document.text == "# CO₂ rules\n\n[rules](https://example.org)"


def test_the_title_style_used_again_heads_a_chapter():
    document = word(p("Handbook", style="Title") + PROSE + p("Trips", style="Title") + PROSE)
    assert (document.title, outline(document)) == ("Handbook", [(1, "Trips")])


def test_bold_lines_are_headings_ranked_by_size_under_a_title():
    body = bold("Handbook", 48) + bold("Arrival", 28) + bold("By car") + PROSE + bold("Trips", 28)

    document = word(body + PROSE)

    assert document.title == "Handbook"
    assert outline(document) == [(1, "Arrival"), (2, "By car"), (1, "Trips")]


def test_numbered_lines_are_headings_ranked_by_their_numbers():
    body = p("1. Arrival") + p("1.1 By car") + PROSE + p("1.2 By bus") + PROSE + p("2. Trips")
    expected = [(1, "1. Arrival"), (2, "1.1 By car"), (2, "1.2 By bus"), (1, "2. Trips")]
    assert outline(word(body + PROSE)) == expected


def test_a_bold_first_line_heads_its_own_paragraph():
    body = p(run("Arrival", "<w:b/>") + "<w:r><w:br/></w:r>" + run("Sign the book at the desk."))
    assert word(body).text == "# Arrival\n\nSign the book at the desk."


@pytest.mark.parametrize(
    "body",
    [
        p("1. Pencil") + p("2. Ruler") + p("3. Eraser") + PROSE,
        bold("1. Which is a metal?") + p("a) Tin") + p("b) Oak") + PROSE,
        bold("Never prop the door open.") + PROSE,
        bold("Figure 2 The hall") + PROSE,
        bold("Name: ________") + PROSE,
        p("12 Mill Road") + p("Northtown") + PROSE,
        p("25 pupils went") + PROSE,
        bold("Welcome") + bold("All of this notice is set in bold, from start to end."),
        PROSE + bold("The head teacher"),
    ],
    ids=range(9),
)
def test_lists_questions_sentences_and_captions_are_not_taken_for_headings(body):
    assert outline(word(body)) == []


def test_a_bold_line_in_a_short_section_with_a_heading_style_is_emphasis():
    assert outline(word(p("Real", style="Heading1") + bold("Bold") + PROSE)) == [(1, "Real")]


def test_a_whole_paragraph_in_a_heading_style_is_no_heading():
    assert outline(word(p("Walk in the corridors. " * 20, style="Heading2"))) == []


def test_typed_headings_divide_a_long_section_of_a_file_with_heading_styles():
    body = p("Real", style="Heading1") + bold("Doors") + PROSE * 25 + bold("Lifts") + PROSE * 25

    assert outline(word(body)) == [(1, "Real"), (2, "Doors"), (2, "Lifts")]


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ('<w:u w:val="single"/>', ""),
        ('<w:color w:val="1F4E79"/>', ""),
        ("", '<w:jc w:val="center"/>'),
    ],
    ids=["underlined", "coloured", "centred"],
)
def test_headings_in_body_size_need_no_bold(text, layout):
    body = "".join(p(run(name, text), layout) + PROSE for name in ("Arrival", "Trips"))
    assert outline(word(body)) == [(1, "Arrival"), (1, "Trips")]


def test_a_contents_page_shows_which_plain_lines_are_headings():
    names = ("Arrival", "Trips", "Meals")
    contents = "".join(p(f"{name} ..... {page}") for page, name in enumerate(names, 2))
    body = contents + "".join(p(name) + PROSE + p("See above") + PROSE for name in names)

    assert outline(word(body)) == [(1, name) for name in names]


def test_a_numbered_heading_may_run_into_its_text():
    first = p("I. Purpose: To keep visitors safe while they are on the site.") + PROSE
    document = word(first + bold("II. Arrival") + PROSE + bold("III. Trips.") + PROSE)

    assert outline(document) == [(1, "I. Purpose:"), (1, "II. Arrival"), (1, "III. Trips.")]
    assert document.sections[0].passages[0].text.startswith("To keep visitors safe")


def test_run_in_headings_divide_a_file_that_has_no_others():
    leads = ("Purpose: ", "Note: ", "Scope. ", "Badges: ")
    body = "".join(p(run(lead, "<w:b/>") + run("Sign the book.")) + PROSE * 4 for lead in leads)

    document = word(body)

    assert outline(document) == [(1, "Purpose:"), (1, "Scope."), (1, "Badges:")]
    assert document.sections[1].passages[0].text == "Sign the book."


def test_a_cover_in_heading_styles_gives_the_title():
    cover = p("Visits", style="Heading1") + p("Instructor:", style="Heading2") + p("Jo Li")
    body = p("Arrival", "<w:pageBreakBefore/>", style="Heading1") + PROSE

    document = word(cover + body)

    assert (document.title, outline(document)) == ("Visits", [(1, "Arrival")])


def test_numbered_steps_nest_under_the_heading_that_they_follow():
    steps = bold("1. Sign in") + PROSE + bold("Badges") + PROSE + bold("2. Leave") + PROSE
    body = bold("Scope") + PROSE + bold("Procedure") + steps + bold("Records") + PROSE

    assert [level for level, _ in outline(word(body))] == [1, 1, 2, 3, 2, 1]


def test_a_chapters_number_joins_the_title_on_the_next_line():
    body = "".join(
        bold(f"Chapter {n}") + bold(name) + PROSE for n, name in enumerate(("Go", "Do"), 1)
    )
    assert outline(word(body)) == [(1, "Chapter 1 Go"), (1, "Chapter 2 Do")]


def test_a_covers_lines_head_nothing():
    cover = bold("Northtown", 28) + bold("Visits", 48) + bold("Instructor:", 28) + p("Jo Li")
    page_break = p('<w:r><w:br w:type="page"/></w:r>')

    document = word(cover + page_break + bold("Arrival", 28) + PROSE)

    assert (document.title, outline(document)) == ("Visits", [(1, "Arrival")])


def test_a_procedure_that_is_typed_into_a_table_has_its_headings():
    rows = (row(cell(bold(name)), cell(PROSE * 8)) for name in ("Purpose", "Hazards"))
    assert outline(word(table(*rows))) == [(1, "Purpose"), (1, "Hazards")]


def test_clauses_in_a_heading_style_are_text():
    clauses = ("1. Visitors sign the book at the desk.", "2. Badges are worn")
    body = p("Visits", style="Heading1") + "".join(p(each, style="Heading2") for each in clauses)

    assert outline(word(body + PROSE)) == [(1, "Visits")]


def test_where_nothing_stands_out_a_few_words_between_paragraphs_are_a_heading():
    names = ["Arrival", "Badges and keys", "Leaving"]

    assert outline(word("".join(p(name) + PROSE * 5 for name in names))) == [(1, x) for x in names]
    assert outline(word("".join(p(name) + PROSE for name in names))) == []


@pytest.mark.parametrize(
    "heading",
    [
        lambda number, name: bold(f"{name}."),
        lambda number, name: bold(f"{number}. {name}."),
        lambda number, name: bold(f"• {name}"),
        lambda number, name: p(f"{'ABC'[number - 1]}. {name}"),
        lambda number, name: table(row(cell(bold(f"{number}.0")), cell(bold(name)))),
    ],
    ids=["full stop", "number and full stop", "bullet", "plain letter", "banner"],
)
def test_headings_in_less_usual_habits(heading):
    names = ["Arrival", "Badges", "Leaving"]

    document = word("".join(heading(*each) + PROSE * 5 for each in enumerate(names, 1)))

    assert [text.split()[-1].strip(".") for _, text in outline(document)] == names


def test_the_name_under_a_foreword_heads_nothing():
    foreword = PROSE + p("Yours,") + bold("Ann Lee") + bold("Principal")
    underlined = p(run("Arrival", '<w:b/><w:u w:val="single"/>'))

    assert outline(word(foreword + underlined + PROSE)) == [(1, "Arrival")]

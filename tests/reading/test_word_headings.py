import pytest

from tests.reading.ooxml_files import p, run, style, word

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


def test_nothing_is_guessed_in_a_file_that_has_heading_styles():
    assert outline(word(p("Real", style="Heading1") + bold("Bold") + PROSE)) == [(1, "Real")]


def test_a_whole_paragraph_in_a_heading_style_is_no_heading():
    assert outline(word(p("Walk in the corridors. " * 20, style="Heading2"))) == []

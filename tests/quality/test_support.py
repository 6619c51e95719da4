import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachers_aid.quality import PassageIndex, QuoteIndex, find_quote, find_support
from teachers_aid.reading.document import Location, Passage
from teachers_aid.text.words import terms
from teachers_aid.tools.citing import SourcePassages


def passage(heading, text, kind="paragraph"):
    return Passage(text, Location((heading,)), kind)


BADGE = "A lost badge **must** be reported to\n[reception](https://x.example/a) within two hours."
FEE = "Dr. Osei issues a replacement for a fee of $15."
HANDBOOK = [
    passage("Badges", f"Everyone wears a badge on site. {BADGE} {FEE}"),
    passage("Visitors", "Visitors sign the book at reception. They never go into the kiln room."),
    passage("Kiln", "Before you open the kiln, put on:"),
    passage("Kiln", "1. Leather gloves", "list_item"),
    passage("Kiln", "2. Tinted goggles", "list_item"),
    passage("Firing", "| Clay | Temperature |\n|---|---|", "table_header"),
    passage("Firing", "| Earthenware | 1,050 °C |", "table_row"),
    passage("Firing", "| Stoneware | 1,250 °C |", "table_row"),
    passage("Slip", "Liquid clay that joins two pieces."),
]


@pytest.mark.parametrize(
    ("prompt", "correct", "quote"),
    [
        ("How soon must you report a lost badge?", "Within 2 hours", BADGE),
        ("How many hours do you have to report losing a badge?", "2", BADGE),
        ("Where are lost badges reported?", "At reception", BADGE),
        ("What is the fee for a replacement badge?", "$15", FEE),
        ("A lost badge must be reported within five days.", "False", BADGE),
        ("Visitors sign a book.", "True", "Visitors sign the book at reception."),
        ("At what temperature is stoneware fired?", "1250 °C", "| Stoneware | 1,250 °C |"),
        ("What do you put on to open the kiln?", ["Leather gloves", "Goggles"], "Leather gloves"),
        ("What is liquid clay for joining pieces called?", "Slip", HANDBOOK[-1].text),
    ],
)
def test_the_supporting_sentence_is_quoted_whatever_the_hint_says(prompt, correct, quote):
    for hint in ("", "Everyone wears a badge on site.", "Something never written."):
        support = find_support(HANDBOOK, prompt, correct, hint)
        assert support.quote == quote
        assert quote in support.passage.text


@pytest.mark.parametrize(
    ("prompt", "correct"),
    [
        ("What is the capital of Peru?", "Lima"),
        ("How soon must you report a lost badge?", "Within 2 days"),
        ("Where are lost badges reported?", "The police"),
        ("How long is the lunch break?", "Two hours"),
        ("Who orders the printer paper?", "Reception"),
        ("At what temperature is stoneware fired?", "900 °C"),
        ("At what temperature is porcelain glazed?", "1,250 °C"),
        ("What do you put on to open the kiln?", ["Leather gloves", "A helmet"]),
        ("A lost badge must be reported within five days.", "True"),
        ("Parking is free at weekends.", "False"),
        ("Where are lost badges reported?", []),
    ],
)
def test_an_invented_question_has_no_support_even_with_a_real_quote(prompt, correct):
    assert find_support(HANDBOOK, prompt, correct, hint=BADGE) is None


def test_the_hint_chooses_between_equal_places():
    twice = [
        passage("", f"Tools are kept in the shed by the {place}.") for place in ("gate", "pond")
    ]
    support = find_support(twice, "Where are tools kept?", "In the shed", "the shed by the pond")
    assert support.passage is twice[1]


@pytest.mark.parametrize(
    ("other", "sentence", "prompt", "correct", "invented"),
    [
        (
            "Besucher parken im Hof. ",
            "Verlorene Ausweise müssen innerhalb von zwei Stunden am Empfang gemeldet werden.",
            "Wo muss ein verlorener Ausweis gemeldet werden?",
            "Am Empfang",
            "Bei der Polizei",
        ),
        (
            "Las visitas aparcan en el patio. ",
            "Las tarjetas perdidas se notifican en recepción.",
            "¿Dónde se notifica una tarjeta perdida?",
            "En la recepcion",
            "En la comisaría",
        ),
        (
            "Гости паркуются во дворе. ",
            "О потере пропуска нужно сообщить дежурному.",
            "Кому сообщить о потере пропуска?",
            "Дежурный",
            "Директору",
        ),
        (
            "访客在院子里停车。",
            "工作证丢失后必须在两小时内向前台报告。",
            "工作证丢失后应向谁报告？",
            "前台",
            "警察",
        ),
        (
            "来客は中庭に駐車します。",
            "社員証を紛失した場合は受付に報告してください。",
            "社員証を紛失したらどこに報告しますか？",
            "受付",
            "警察",
        ),
    ],
)
def test_support_is_found_in_other_languages(other, sentence, prompt, correct, invented):
    passages = [passage("", other + sentence)]

    assert find_support(passages, prompt, correct).quote == sentence
    assert find_support(passages, prompt, invented, hint=sentence) is None


@pytest.mark.parametrize(
    ("hint", "quote"),
    [
        ("a lost badge must be reported to reception within 2 hours", BADGE),
        ("“Lost badges must be reported to the reception … within two hours”", BADGE),
        ("within two hours. Dr. Osei issues a replacement", f"{BADGE} {FEE}"),
        (f"{HANDBOOK[1].text} Before you open the kiln, put on: gloves", HANDBOOK[1].text),
        ("Lost keys must be handed to the police within a week.", None),
        ("the", None),
        ("", None),
    ],
)
def test_a_quote_is_matched_tolerantly(hint, quote):
    support = find_quote(HANDBOOK, hint)
    assert (support and support.quote) == quote


PIECES = [
    "kiln",
    "Clay",
    "2 hours",
    "İß",
    ". ",
    "。",
    "**",
    "\n",
    " ",
    "1. ",
    "[a](b)",
    "é",
    "前台",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(texts, max_size=3), texts, texts)
def test_a_quote_is_always_the_passages_own_text(sources, prompt, key):
    passages = [passage("", text) for text in sources]
    for support in (find_support(passages, prompt, key, key), find_quote(passages, key)):
        assert support is None or (support.quote and support.quote in support.passage.text)


@pytest.mark.parametrize(
    ("query", "best"),
    [("reporting lost badges", 0), ("kiln room", 1), ("hours", 0), ("slip", 8), ("must be", 0)],
)
def test_search_ranks_the_best_passage_first(query, best):
    assert PassageIndex(HANDBOOK).search(query)[0] is HANDBOOK[best]


def test_search_gives_only_matches_up_to_the_limit():
    index = PassageIndex(HANDBOOK)

    assert len(index.search("kiln", limit=2)) == 2
    assert index.search("helicopter") == index.search("") == PassageIndex([]).search("kiln") == []


@pytest.mark.parametrize(
    ("quote", "places"),
    [
        ("a lost badge must be reported to reception", [BADGE]),
        ("“Everyone wears a badge […] for a fee of $15”", ["Everyone wears a badge on site.", FEE]),
        (
            "Before you open the kiln, put on:\n1. Leather gloves\n2. Tinted goggles",
            [HANDBOOK[2].text, "Leather gloves", "Tinted goggles"],
        ),
        ("Stoneware 1,250 °C", ["| Stoneware | 1,250 °C |"]),
        ("a lost badge must not be reported to reception", []),
        ("for a fee of $1.5", []),
        ("a fee of $15 … Everyone wears a badge", []),
        ("reception", []),
        ("must be", []),
    ],
)
def test_a_quote_that_stands_in_the_source_is_a_place(quote, places):
    assert [support.quote for support in QuoteIndex(HANDBOOK).find(quote)] == places


def test_a_question_in_another_language_is_cited_by_its_quote():
    sources = SourcePassages([("handbook.md", each) for each in HANDBOOK])

    (citation,) = sources.for_question("¿Cuánto cuesta otra?", ["Quince dólares"], FEE)

    assert (citation.source, citation.quote) == ("handbook.md", FEE)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("employer", "employee", False),
        ("hypertension", "hyperthermia", False),
        ("reporting badges", "reported badge", True),
    ],
)
def test_only_forms_of_one_word_share_a_stem(one, other, same):
    assert (terms(one) == terms(other)) is same

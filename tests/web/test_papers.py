import pytest

from teachers_aid import TeachersAid
from teachers_aid.errors import PlanError
from tests.support import markdown
from tests.web.support import items, titled, upload

PROMPT = "Which door is the exit?"
KEYLESS = f"1. {PROMPT}\na) South\nb) North\n\n2. Who leads?\na) Ann\nb) Ben\n"
PAPER = f"# Fire drill\n{KEYLESS}\nAnswers\n1. b\n"
GIFT = f"{PROMPT} {{~South#It is locked. =North#It opens outwards.}}"


@pytest.mark.parametrize("file", [(PAPER, "drill.md"), (GIFT, "drill.gift")])
def test_a_paper_or_a_bank_is_imported_with_no_model(api, site, model, file):
    run = api.post("start", kind="import", test=site.test.pk, files=upload(*file))
    review = api.get("review", api.finish(run)["proposal"])

    [source] = titled(review, PROMPT)["sources"]
    assert source["location"].startswith("question 1, line ")
    api.apply(review)
    assert site.test.questions.last().options.get(is_correct=True).text == "North"
    assert model.requests == []


def test_a_drafted_paper_is_no_lesson(api, model):
    run = api.post("start", kind="draft", files=upload(PAPER, "drill.md"))
    review = api.get("review", api.finish(api.post("start_run", run["id"]))["proposal"])

    assert [item["title"] for item in items(review, "question")] == [PROMPT]
    assert not any("North" in str(item) for item in items(review, "lesson"))
    assert model.requests == []


def test_a_paper_with_no_key_says_so(scope, site, model):
    with pytest.raises(PlanError, match=r"Question 1, line 1 .* has no correct answer marked"):
        TeachersAid(scope).draft(markdown(KEYLESS))


def test_a_teacher_may_insist_that_it_is_a_text(scope):
    outline = TeachersAid(scope).outline(markdown(PAPER), columns={"text": True})

    assert [document.name for document in outline.documents] == ["handbook.md"]


def test_the_outline_offers_to_teach_from_what_was_taken_for_a_paper(api):
    files = [upload(KEYLESS, "a: drill.md"), upload(GIFT, "drill.gift")]
    run = api.finish(api.post("start", kind="draft", files=files))
    assert [each["may_be_text"] for each in api.get("outline", run["id"])["sheets"]] == [
        True,
        False,
    ]

    for _click in range(2):
        api.post("outline", run["id"], action="text:a: drill.md")
    outline = api.get("outline", api.finish(run)["id"])

    assert [each["name"] for each in outline["sheets"]] == ["drill.gift"]
    assert len(outline["modules"][0]["lessons"]) == 1


def test_that_offer_never_costs_a_teachers_changes_to_the_outline(api):
    run = api.finish(api.post("start", kind="draft", files=[upload(), upload(PAPER, "drill.md")]))
    api.post("outline", run["id"], **{"title-l1": "Turning"})

    api.post("outline", run["id"], action="text:drill.md")
    outline = api.get("outline", api.finish(run)["id"])

    assert [each["may_be_text"] for each in outline["sheets"]] == [False]
    assert outline["modules"][0]["lessons"][0]["title"] == "Turning"


def test_an_imported_question_is_not_shown_again_as_its_own_source(api, site):
    run = api.post("start", kind="import", test=site.test.pk, files=upload(GIFT, "drill.gift"))
    page = api.page("review", api.finish(run)["proposal"])

    assert "question 1, line 1" in page
    assert "<blockquote" not in page

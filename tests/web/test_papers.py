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

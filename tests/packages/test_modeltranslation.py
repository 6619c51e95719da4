import pytest
from django.utils import translation

from teachers_aid import Attachment, ChangeOperation, Proposals, TeachersAid
from teachers_aid.checks import check_settings
from tests.packages.translated.models import Choice, Question, Quiz
from tests.support import plan_of

SHEET = Attachment.from_bytes(b"Question,A,B,Answer\nWhich is hot?,Fire,Ice,A\n", "bank.csv")


@pytest.fixture
def quiz(db, configure):
    entities = {"test": "Quiz", "question": "Question", "question_option": "Choice"}
    configure(ENTITIES={k: f"translated.{v}" for k, v in entities.items()}, RELATIONS={})
    return Quiz.objects.create(title_en="Heat", title_fr="Chaleur", slug="heat")


def accept(scope, plan):
    """By someone whose browser asks for French."""
    proposals = Proposals(scope)
    proposal = proposals.create(plan)
    with translation.override("fr"):
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)
        assert translation.get_language() == "fr"
    return proposal


def test_text_goes_to_the_sites_language_whoever_approves(quiz, scope):
    accept(scope, TeachersAid(scope).import_questions(SHEET, quiz.pk).plan)

    assert check_settings() == []
    assert Question.objects.values_list("content_en", "content_fr").get() == ("Which is hot?", None)
    assert set(Choice.objects.values_list("choice_text_en", flat=True)) == {"Fire", "Ice"}
    with translation.override("fr"):
        assert not TeachersAid(scope).import_questions(SHEET, quiz.pk).plan.operations


@pytest.mark.parametrize(
    ("language", "titles"), [(None, ("New", "Chaleur")), ("fr", ("Heat", "New"))]
)
def test_an_update_and_its_undo_change_one_language(quiz, scope, configure, language, titles):
    configure(CONTENT_LANGUAGE=language)
    stored, proposals = Quiz.objects.values_list("title_en", "title_fr"), Proposals(scope)

    proposal = accept(scope, plan_of(ChangeOperation.update("test", quiz.pk, {"title": "New"})))
    assert stored.get() == titles

    undo = proposals.undo(proposal.id)
    proposals.approve(undo.id, undo.digest)
    proposals.apply(undo.id)
    assert stored.get() == ("Heat", "Chaleur")


def test_new_rows_get_free_slugs_in_the_contents_language_alone(quiz, scope):
    accept(scope, plan_of(*(ChangeOperation.create("test", {"title": "Heat"}) for _ in "ab")))

    slugs = Quiz.objects.order_by("pk").values_list("slug_en", "slug_fr")
    assert list(slugs) == [("heat", None), ("heat-2", None), ("heat-3", None)]

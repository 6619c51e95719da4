"""What a model may know of learners' results: counts, and never who."""

from django.db.models import Count, Min, OuterRef, Q, Subquery

from school.models import Answer, Question
from teachers_aid.delegation.run_data import Source

_LEARNER = "answers__attempt__learner"

QUESTION_RESULTS = Source(
    "question_result",
    Question.objects.filter(test__isnull=False)
    .annotate(
        answered_by=Count(_LEARNER, distinct=True),
        missed_by=Count(_LEARNER, distinct=True, filter=Q(answers__is_correct=False)),
    )
    .filter(answered_by__gt=0)
    .order_by("-missed_by", "answered_by"),
    description="How many learners missed each question, most first. Its id is the question's.",
    fields=["test_id", "prompt", "answered_by", "missed_by"],
    filters=["test_id"],
    permission="school.view_answer",
)

_wrong = Answer.objects.filter(is_correct=False).order_by()
_alike = _wrong.values("question_id", "text").annotate(
    learners=Count("attempt__learner", distinct=True)
)
# What only one learner typed may say who they are, so it is left out.
_shared = _alike.annotate(first=Min("pk")).filter(learners__gte=2).values("first")
_same = _alike.filter(question_id=OuterRef("question_id"), text=OuterRef("text"))

WRONG_ANSWERS = Source(
    "wrong_answer",
    _wrong.filter(pk__in=_shared)
    .annotate(given_by=Subquery(_same.values("learners")))
    .order_by("-given_by"),
    description="The wrong answers that several learners gave, most common first.",
    fields=["question_id", "text", "given_by"],
    filters=["question_id"],
)

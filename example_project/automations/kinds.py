"""The registry of node kinds. Each is a pydantic model of its configuration, which can run."""

from __future__ import annotations

from collections.abc import Callable
from string import Template
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from django.core.mail import send_mail
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from school.models import Attempt, Course, Enrolment, Test


class NodeError(Exception):
    """Its message goes into the run's log, so it names no learner."""


class Stop(Exception):
    """The run goes no further along this path. The message says why."""


class Kind(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    is_trigger: ClassVar[bool] = False

    def run(self, attempt: Attempt, tutor: Any) -> str:
        """Return a line for the log, or raise Stop or NodeError."""
        raise NotImplementedError


KINDS: dict[str, type[Kind]] = {}
_Kind = TypeVar("_Kind", bound=type[Kind])


def register(name: str) -> Callable[[_Kind], _Kind]:
    def add(kind: _Kind) -> _Kind:
        KINDS[name] = kind
        return kind

    return add


def kind_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ").capitalize()) for name in KINDS]


def configure(kind: str, config: Any) -> Kind:
    if kind not in KINDS:
        raise NodeError(f"There is no kind {kind!r}.")
    try:
        return KINDS[kind].model_validate(config)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, ('config', *fault['loc'])))}: {fault['msg']}."
            for fault in error.errors()
        )
        raise NodeError(" ".join(faults)) from None


def _id_of(model: type[Test] | type[Course]) -> AfterValidator:
    def exists(id: int) -> int:
        if not model.objects.filter(pk=id).exists():
            raise ValueError(f"there is no {model._meta.verbose_name} {id}")
        return id

    return AfterValidator(exists)


_PLACEHOLDERS = ("learner", "test", "score")
_MAY_USE = f"May use {', '.join(f'${{{name}}}' for name in _PLACEHOLDERS)}."


def _template(text: str) -> str:
    if unknown := set(Template(text).get_identifiers()) - set(_PLACEHOLDERS):
        raise ValueError(f"there is no placeholder {min(unknown)!r}. {_MAY_USE[:-1]}")
    return text


TestId = Annotated[int, _id_of(Test)]
Text = Annotated[str, AfterValidator(_template)]


class AttemptTrigger(Kind):
    is_trigger = True

    test_id: TestId | None = Field(None, description="A stored test's id. Leave out for any test.")

    def require_test(self, attempt: Attempt) -> None:
        if self.test_id not in (None, attempt.test_id):
            raise Stop("It is another test.")


@register("learner_fails")
class LearnerFails(AttemptTrigger):
    """Starts when a learner has failed the same test this many times."""

    times: int = Field(1, ge=1, le=20)

    def run(self, attempt: Attempt, tutor: Any) -> str:
        self.require_test(attempt)
        failures = attempt.test.attempts.filter(
            learner_id=attempt.learner_id, passed=False, pk__lte=attempt.pk
        )
        if attempt.passed or failures.count() != self.times:
            raise Stop("It is not that failure.")
        return f"Failure {self.times} of test {attempt.test_id}."


@register("learner_passes")
class LearnerPasses(AttemptTrigger):
    """Starts when a learner passes a test."""

    def run(self, attempt: Attempt, tutor: Any) -> str:
        self.require_test(attempt)
        if not attempt.passed:
            raise Stop("It is not a pass.")
        return f"A pass of test {attempt.test_id}."


@register("score_below")
class ScoreBelow(Kind):
    """Goes on only if the attempt's score is below a percentage."""

    percent: int = Field(ge=1, le=100)

    def run(self, attempt: Attempt, tutor: Any) -> str:
        if attempt.score >= self.percent:
            raise Stop(f"The score is not below {self.percent}%.")
        return f"The score is below {self.percent}%."


@register("send_email")
class SendEmail(Kind):
    """Emails the learner, or the tutor whom a person has set on the automation."""

    # Never an address, so that no proposal can send learners' results out of the school.
    to: Literal["learner", "tutor"]
    subject: Text = Field(min_length=1, max_length=200, description=_MAY_USE)
    body: Text = Field(min_length=1, max_length=5_000, description=_MAY_USE)

    def run(self, attempt: Attempt, tutor: Any) -> str:
        recipient = attempt.learner if self.to == "learner" else tutor
        if recipient is None:
            raise NodeError("The automation has no tutor. A person must set one in the admin.")
        if not recipient.email:
            raise NodeError(f"The {self.to} has no email address.")
        name = attempt.learner.get_full_name() or attempt.learner.get_username()
        values = {"learner": name, "test": attempt.test.title, "score": attempt.score}
        subject, body = (Template(t).safe_substitute(values) for t in (self.subject, self.body))
        send_mail(" ".join(subject.split()), body, None, [recipient.email])
        return f"Emailed the {self.to}."


@register("enrol_learner")
class EnrolLearner(Kind):
    """Enrols the learner in a published course."""

    course_id: Annotated[int, _id_of(Course)] = Field(description="A stored course's id.")

    def run(self, attempt: Attempt, tutor: Any) -> str:
        if not Course.objects.filter(pk=self.course_id, is_published=True).exists():
            raise NodeError(f"Course {self.course_id} is not published.")
        Enrolment.objects.get_or_create(course_id=self.course_id, learner_id=attempt.learner_id)
        return f"Enrolled the learner in course {self.course_id}."

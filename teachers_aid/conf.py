"""The TEACHERS_AID setting, parsed in one place and at the time of use."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Literal, get_args

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.utils.module_loading import import_string
from pydantic import (
    BaseModel,
    ConfigDict,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from teachers_aid.errors import TeachersAidError

Markup = Literal["html", "markdown", "text"]
QuestionType = Literal["multiple_choice", "multiple_select", "true_false", "short_answer"]
QUESTION_TYPES: tuple[QuestionType, ...] = get_args(QuestionType)
Role = Literal[
    "title",
    "summary",
    "body",
    "order",
    "prompt",
    "type",
    "text",
    "is_correct",
    "explanation",
    "feedback",
    "pass_mark",
]
Approval = Literal["create_draft", "update_draft", "change_live", "delete", "after_run_data"]
APPROVALS: tuple[Approval, ...] = get_args(Approval)
# The settings that hold a dotted path to a function of the host's.
HOOKS = (
    "DELETION_GUARD",
    "TENANT_FROM_REQUEST",
    "TENANT_CONTEXT",
    "PLAN_VALIDATOR",
    "PROMPT_FACTS",
)


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class BackendConfig(_Settings):
    BACKEND: str
    OPTIONS: dict[str, Any] = {}


class UploadsConfig(_Settings):
    MAX_BYTES: PositiveInt = 20 * 1024 * 1024
    MAX_TEXT_CHARS: PositiveInt = 200_000
    MAX_SECONDS: PositiveFloat | None = 60
    MAX_MEMORY: PositiveInt | None = 1024 * 1024 * 1024
    EXTRACTORS: list[str] = []


class OptionsConfig(_Settings):
    """For a question whose own row holds its options."""

    columns: list[str] = []
    field: str | None = None
    # One column, or a boolean one for each of `columns`.
    key: str | list[str] | None = None
    # With "apart", the key holds the right option, and `columns` or `field` only the wrong ones.
    key_is: Literal["column", "letter", "number", "index", "text", "apart"] | list[Any] | None = (
        None
    )
    # The field is an object from each option's label to the option.
    labelled: bool = False
    # The keys of an option that is an object.
    text: str | None = None
    correct: str | None = None
    feedback: str | None = None


class CodecConfig(_Settings):
    """The hooks between text and the way in which a field keeps it."""

    encode: str
    decode: str


class EntityConfig(_Settings):
    model: str
    fields: list[str] | None = None
    draft: dict[str, Any] | None = None
    owner: str | None = None
    tenant: str | None = None
    parent: str | list[str] | None = None
    roles: dict[Role, str | None] = {}
    question_types: dict[QuestionType, Any] = {}
    options: OptionsConfig | None = None
    several_keys: bool = False
    right_score: PositiveInt = 1
    # What `is_correct` holds for a right option, and for a wrong one.
    key_values: tuple[Any, Any] | None = None
    create: str | None = None
    update: str | None = None
    codecs: dict[str, CodecConfig] = {}
    markup: dict[str, Markup] = {}
    defaults: dict[str, Any] = {}
    shared: bool = False
    queryset: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_label(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str) else value


class Config(_Settings):
    DRIVER: BackendConfig | None = None
    CHECK_DRIVER: BackendConfig | None = None
    ENTITIES: dict[str, EntityConfig] = {}
    RELATIONS: dict[str, list[str]] = {}
    DELETION_GUARD: str | None = None
    TENANT_FROM_REQUEST: str | None = None
    TENANT_CONTEXT: str | None = None
    PLAN_VALIDATOR: str | None = None
    PROMPT_FACTS: str | None = None
    CONTENT_LANGUAGE: str | None = None
    PICTURE_STORAGE: str | None = "default"
    BOOKKEEPING: list[str] = []
    VOCABULARY: dict[str, str] = {}
    RUN_DATA: str | None = None
    DANGEROUSLY_DISABLE_APPROVALS: list[Approval] = []
    SECOND_APPROVER: Literal["never", "live", "always"] = "never"
    MAX_RUNS_PER_USER: PositiveInt = 3
    TASK_QUEUE: str | None = None
    NAME: str = "TAC"
    MAX_STEPS: PositiveInt = 8
    HISTORY_MAX_CHARS: PositiveInt = 300_000
    UPLOADS: UploadsConfig = UploadsConfig()


class SettingsError(ImproperlyConfigured, TeachersAidError):
    """Every fault in the settings, each as (message, hint), for the system checks."""

    def __init__(self, faults: Iterable[tuple[str, str]]) -> None:
        self.faults = list(faults)
        super().__init__(" ".join(f"{message} {hint}" for message, hint in self.faults))


@cache
def get_config() -> Config:
    # The readers work without Django's settings, so that a script can use them alone.
    values = getattr(settings, "TEACHERS_AID", {}) if settings.configured else {}
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise SettingsError(_faults(error)) from None


@receiver(setting_changed)
def _forget_config(**kwargs: Any) -> None:
    get_config.cache_clear()


def load(path: str, setting: str) -> Any:
    """Import the dotted path that a setting holds."""
    try:
        return import_string(path)
    except ImportError as error:
        fault = f"{setting} names {path!r}, which cannot be imported: {error}."
        raise SettingsError([(fault, "Give a dotted path that Python can import.")]) from error


def hook(setting: str) -> Any:
    """The host's function that one of the HOOKS names, or None."""
    path = getattr(get_config(), setting)
    return load(path, f"TEACHERS_AID[{setting!r}]") if path else None


def suggest(word: str, known: Iterable[str]) -> str:
    """The way forward from a name that does not exist."""
    names = list(known)
    by_case = {name.lower(): name for name in names}
    close = difflib.get_close_matches(word.lower(), by_case, n=1)
    guess = f"Did you mean {by_case[close[0]]!r}? " if close else ""
    return f"{guess}Use one of: {', '.join(names)}." if names else "There are none."


def _faults(error: ValidationError) -> Iterator[tuple[str, str]]:
    for fault in error.errors():
        steps = [step for step in fault["loc"] if step != "[key]"]
        where = "TEACHERS_AID" + "".join(f"[{step!r}]" for step in steps)
        if fault["type"] == "extra_forbidden":
            yield f"{where} is not a setting.", suggest(str(steps[-1]), _keys_beside(steps))
        elif fault["type"] == "literal_error":
            yield f"{where} cannot be {fault['input']!r}.", f"{fault['msg']}."
        else:
            yield f"{where} is wrong.", f"{fault['msg']}."


def _keys_beside(steps: list[int | str]) -> Iterable[str]:
    if len(steps) == 1:
        return Config.model_fields
    annotation = Config.model_fields[str(steps[0])].annotation
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return kind.model_fields
    return ()

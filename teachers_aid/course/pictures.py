"""The pictures that lessons and questions show, proposed or stored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from teachers_aid.course.question import Question
from teachers_aid.course.question_layout import QuestionLayout
from teachers_aid.models import StoredPicture
from teachers_aid.pictures.image import MAX_BYTES, Image, verified
from teachers_aid.pictures.links import exchanged, keys_in, shown_in
from teachers_aid.pictures.storage import get_storage, in_place_of
from teachers_aid.plan import Flag
from teachers_aid.scope import Scope
from teachers_aid.validation.pictures import PlanPictures, column_obstacle, left_behind


def images_of(
    scope: Scope, keys: Iterable[str], proposed: Mapping[str, Image] | None = None
) -> Iterator[Image]:
    """One at a time, less those that are lost. `proposed` is a plan's `pictures`."""
    wanted, proposed = dict.fromkeys(keys), {} if proposed is None else proposed
    files = StoredPicture.objects.by_key(scope.tenant_key, (k for k in wanted if k not in proposed))
    for key in wanted:
        if key in proposed:
            yield proposed[key]
        elif key in files and (image := _read(files[key])):
            yield image


def texts_of(question: Question) -> list[str]:
    """Each of them is plain text, but for any ![description](picture:KEY)."""
    options = (text for text, _ in question.options)
    return [question.prompt, *options, question.explanation, *question.feedback.values()]


def showable(
    question: Question, layout: QuestionLayout, pictures: PlanPictures
) -> tuple[Question, list[Flag]]:
    """Less the pictures that the site cannot show in its prompt and options, with a flag if so."""
    if not keys_in(texts_of(question)):
        return question, []
    entity, fields, flags = layout.question, layout.question.options, []
    if layout.option:
        of_options = column_obstacle(layout.option, layout.option.roles["text"])
    else:
        assert fields
        of_options = max(column_obstacle(entity, home) for home in fields.text_columns)

    def fitted(text: str, cause: str) -> str:
        cause = cause or pictures.obstacle
        if not (cause and keys_in(text)):
            return text
        flags.append(left_behind((each.description for each in shown_in(text)), cause))
        return exchanged(text, lambda each: in_place_of(each) if each.key else each.markup).strip()

    prompt = fitted(question.prompt, column_obstacle(entity, entity.roles["prompt"]))
    texts = {text: fitted(text, of_options) for text, _ in question.options}
    options = tuple((texts[text], is_right) for text, is_right in question.options)
    feedback = {texts[text]: why for text, why in question.feedback.items() if text in texts}
    return replace(question, prompt=prompt, options=options, feedback=feedback), flags[:1]


def _read(file: StoredPicture) -> Image | None:
    try:
        with get_storage().open(file.name) as stream:
            return verified(file.key, stream.read(MAX_BYTES + 1))
    except (OSError, ValueError):
        return None

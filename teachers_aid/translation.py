"""gettext for what we tell a person, wherever the sentence is made.

Django's own will not do in two places. While the host's rows are read, the active language is the
content's. And the process that reads a file has no Django, which is why each import of it is late.
"""

from __future__ import annotations

import gettext as catalogues
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import Any

# What a model is told. It must not vary, since finished work is found again by what was asked.
ENGLISH = "en"

_language: ContextVar[str | None] = ContextVar("teachers_aid_language", default=None)
# Set only in the process that reads a file.
_files: tuple[str, ...] | None = None


def gettext(message: str) -> str:
    if not message:
        return ""
    with _translator() as translator:
        return str(translator.gettext(message))


def ngettext(singular: str, plural: str, number: int) -> str:
    with _translator() as translator:
        return str(translator.ngettext(singular, plural, number))


def gettext_noop(message: str) -> str:
    """For a sentence that is kept and compared in English, and translated where it is told."""
    return message


def persons_language() -> str | None:
    """Django's active language, as it was before the content's took its place."""
    from django.conf import settings
    from django.utils.translation import get_language

    return _language.get() or (get_language() if settings.configured else None)


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Django's sentences are in this language, and ours stay in it inside a tenant_context()."""
    from django.utils.translation import override

    token = _language.set(language)
    try:
        with override(language):
            yield
    finally:
        _language.reset(token)


def catalogue_files() -> tuple[str, ...]:
    """Those that the site and its apps have for the person's language, in Django's order."""
    from django.apps import apps
    from django.conf import settings

    language = persons_language()
    if not (language and apps.ready and settings.USE_I18N):
        return ()
    folders = [*settings.LOCALE_PATHS, *(Path(a.path, "locale") for a in apps.get_app_configs())]
    fallback = () if language.startswith(ENGLISH) else (settings.LANGUAGE_CODE,)
    return _found(tuple(map(str, folders)), (language, *fallback))


def use_catalogue_files(files: Sequence[str]) -> None:
    """In a process without Django."""
    global _files
    _files = tuple(files)


@contextmanager
def _translator() -> Iterator[Any]:
    if _files is not None:
        yield _loaded(_files)
        return
    from django.apps import apps
    from django.utils import translation

    if not apps.ready:
        yield _loaded(())
        return
    with translation.override(persons_language()):
        yield translation


@lru_cache
def _found(folders: tuple[str, ...], languages: tuple[str, ...]) -> tuple[str, ...]:
    from django.utils.translation import to_locale

    return tuple(
        file
        for language in languages
        for folder in folders
        for file in catalogues.find("django", folder, [to_locale(language)], all=True)
    )


@lru_cache
def _loaded(files: tuple[str, ...]) -> catalogues.NullTranslations:
    chain = catalogues.NullTranslations()
    for file in files:
        with Path(file).open("rb") as stream:
            chain.add_fallback(catalogues.GNUTranslations(stream))
    return chain

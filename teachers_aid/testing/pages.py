"""Requests a site's own pages as a learner, while a trial course is in its tables."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

from django.contrib.auth import get_user_model
from django.db import DatabaseError
from django.test import Client
from django.urls import Resolver404

_UNPACK: dict[str, Callable[[bytes], bytes]] = {
    "identity": bytes,
    "gzip": gzip.decompress,
    "x-gzip": gzip.decompress,
    "deflate": zlib.decompress,
}


def require_sound_pages(
    urls: Iterable[str], rows: Mapping[str, Any], secrets: Mapping[str, str], learner: Any
) -> None:
    """`rows` fill the URLs' placeholders. `secrets` are words of the draft, each with its place."""
    signed_in = Client()
    signed_in.force_login(learner or _new_learner())
    for pattern in urls:
        try:
            url = str(pattern).format_map(rows)
        except (KeyError, AttributeError) as error:
            raise AssertionError(
                f"{pattern} names {error}. Use a field of one of: {', '.join(rows)}."
            ) from None
        for who, client in (("a learner", signed_in), ("a visitor", Client())):
            answer = _fetch(client, url, who).lower()
            for word, place in secrets.items():
                # A page may repeat its own address.
                if word in answer and word not in unquote(url).lower():
                    raise AssertionError(
                        f"{url} shows {who} {place} of a draft. The view must leave out drafts, "
                        "or else the entity's 'draft' values are not those that hide a row."
                    )


def _fetch(client: Client, url: str, who: str) -> str:
    parts = urlsplit(url)
    headers = {"host": parts.netloc} if parts.netloc else {}
    try:
        response: Any = client.get(
            url, follow=True, secure=parts.scheme == "https", headers=headers
        )
        content = response.getvalue()
    except Exception as error:
        raise AssertionError(f"{url} fails for {who} while there is a draft: {error!r}") from error
    if response.status_code == 404 and not response.redirect_chain:
        try:
            response.resolver_match.func  # noqa: B018
        except Resolver404:
            raise AssertionError(f"{url} is not one of the site's URLs.") from None
    # To be turned away from a draft is as it should be.
    if response.status_code >= 400 and response.status_code not in (401, 403, 404, 410):
        raise AssertionError(f"{url} answers {who} with {response.status_code}.")
    # A view may send what it keeps compressed, whatever the request accepts.
    for coding in response.get("Content-Encoding", "").lower().replace(",", " ").split()[::-1]:
        try:
            content = _UNPACK[coding](content)
        except (KeyError, OSError, EOFError, zlib.error):
            raise AssertionError(
                f"{url} answers in the encoding {coding!r}, which cannot be searched for a draft."
            ) from None
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    return str(content.decode(response.charset, "replace"))


def _new_learner() -> Any:
    model = get_user_model()
    try:
        return model._default_manager.create(**{model.USERNAME_FIELD: "learner@trial.invalid"})
    except DatabaseError as error:
        raise AssertionError(f"A trial learner cannot be made ({error}). Pass learner=.") from error

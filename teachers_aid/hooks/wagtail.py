"""Hooks for Wagtail's pages and its StreamField."""

from __future__ import annotations

from typing import Any

from django.core.exceptions import ValidationError
from wagtail import blocks
from wagtail.models import Page, Site

from teachers_aid.scope import Scope


def create_page(page: Any, parent: Any, scope: Scope) -> None:
    """A page with no parent in the plan goes under the default site's root, or the first page
    below it that takes its type."""
    parent = parent or _home_for(page)
    _require_place(page, parent)
    page.owner = page.owner or scope.user
    parent.add_child(instance=page)
    page.save_revision(user=scope.user)


def update(row: Any, parent: Any, scope: Scope) -> None:
    """For a page or a snippet. The editor opens the latest revision, so there must be a new one."""
    is_live = getattr(row, "live", False)
    if is_live and row.has_unpublished_changes:
        raise ValidationError("It has an editor's unpublished changes. Publish those first.")
    row.save()
    row.save_revision(user=scope.user, changed=not is_live)
    if isinstance(row, Page) and parent and row.get_parent().pk != parent.pk:
        _require_place(row, parent)
        row.move(parent, "last-child")


def encode_stream(text: str, stream: Any) -> list[dict[str, Any]]:
    """The text as one block, in the place of the stream's own. Other blocks stay."""
    kind, old = _text_block(stream), list(stream.raw_data)
    places = [at for at, block in enumerate(old) if block["type"] == kind] or [len(old)]
    if places[-1] - places[0] >= len(places):
        raise ValidationError("Its text is spread between other blocks. Change it in Wagtail.")
    new = [{"type": kind, "value": text}] if text else []
    return [*old[: places[0]], *new, *old[places[-1] + 1 :]]


def decode_stream(stream: Any) -> str:
    kind = _text_block(stream)
    return "\n\n".join(block["value"] for block in stream.raw_data if block["type"] == kind)


def text_block(stream_block: Any) -> tuple[str, bool] | None:
    """The name of the block that is best for a lesson's text, and whether it holds HTML."""
    for kind in (blocks.RichTextBlock, blocks.TextBlock, blocks.RawHTMLBlock):
        for name, block in stream_block.child_blocks.items():
            if isinstance(block, kind) and not isinstance(block, blocks.BlockQuoteBlock):
                return name, kind is not blocks.TextBlock
    return None


def _text_block(stream: Any) -> str:
    if found := text_block(stream.stream_block):
        return found[0]
    raise ValidationError("This StreamField has no block for text. Give it a codec of its own.")


def _home_for(page: Any) -> Any:
    site = Site.objects.filter(is_default_site=True).first()
    if site is None:
        raise ValidationError("Wagtail has no default site to put it in.")
    kinds = page.allowed_parent_page_models()
    homes = site.root_page.get_descendants(inclusive=True).exact_type(*kinds)
    return homes.first() or site.root_page


def _require_place(page: Any, parent: Any) -> None:
    parent = parent.specific
    if not (page.can_create_at(parent) if page.pk is None else page.can_move_to(parent)):
        raise ValidationError(f"Wagtail allows no {page.get_verbose_name()} in that place.")

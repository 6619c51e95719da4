"""Gives a picture to those who may see the proposal that shows it."""

from __future__ import annotations

from django.http import HttpResponse

from teachers_aid.course import images_of
from teachers_aid.errors import NotFound
from teachers_aid.models import Proposal
from teachers_aid.models.pictures import ProposedImages
from teachers_aid.scope import Scope
from teachers_aid.translation import gettext as _


def picture_response(scope: Scope, proposal: Proposal, key: str) -> HttpResponse:
    """One of its own, or one that the tenant has published, as the row that it changes may show."""
    image = next(images_of(scope, [key], ProposedImages(proposal.pk)), None)
    if image is None:
        raise NotFound(_("There is no such picture."))
    kind = "image/png" if image.extension == "png" else "image/jpeg"
    return HttpResponse(image.data, kind, headers={"X-Content-Type-Options": "nosniff"})

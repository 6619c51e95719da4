"""What a model costs and can take, and what a call to it needs beside the messages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from teachers_aid.chat import NativeLimits
from teachers_aid.drivers.litellm.library import get_litellm

IMAGE_TYPES = ("image/png", "image/jpeg", "image/webp")

# Elsewhere a cache mark is passed on as an unknown field, or starts extra requests.
_CLAUDE = re.compile(r"(?:(?:anthropic|bedrock|vertex_ai)/.*)?claude")
# A page is sent as its text and its picture, and the conversation needs room beside it.
_TOKENS_PER_PAGE = 4_000
# Bedrock stops at 4,096 unless told, and holds all that is asked for against the minute's quota.
_BEDROCK_REPLY_TOKENS = 32_000
# An inference profile's ARN does not say which model is behind it.
_UNLISTED_REPLY_TOKENS = 8_192


class Model:
    """Its facts come from the list inside the installed litellm."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._listed_as = name.replace("/responses/", "/")
        self.is_claude = bool(_CLAUDE.match(name))

    def native_mime_types(self) -> Sequence[str]:
        litellm = get_litellm()
        images = IMAGE_TYPES if litellm.supports_vision(self._listed_as) else ()
        reads_pdf = litellm.supports_pdf_input(self._listed_as)
        return (*images, "application/pdf") if reads_pdf else images

    def native_limits(self) -> NativeLimits:
        limits = NativeLimits()
        if context := self._facts.get("max_input_tokens"):
            limits = replace(limits, pages=min(context // _TOKENS_PER_PAGE, 600))
        return replace(limits, pdfs=5, pdf_bytes=4_500_000) if self._is_on_bedrock else limits

    def prices(self) -> tuple[float, float] | None:
        """US dollars for a token in and a token out. litellm gives 0 for some that it lacks."""
        given, written = (
            float(self._facts.get(f"{side}_cost_per_token") or 0) for side in ("input", "output")
        )
        return (given, written) if given or written else None

    def cost_of(self, reply: Any) -> float | None:
        return reply._hidden_params.get("response_cost") or None

    def params_for(self, request: dict[str, Any]) -> dict[str, Any]:
        """What the provider's own defaults would get wrong. The host's params go over these."""
        if not self._is_on_bedrock:
            return {}
        longest = self._facts.get("max_output_tokens") or _UNLISTED_REPLY_TOKENS
        return {"max_tokens": min(longest, _BEDROCK_REPLY_TOKENS)}

    @property
    def _is_on_bedrock(self) -> bool:
        return str(self._facts.get("litellm_provider", self.name)).startswith("bedrock")

    @cached_property
    def _facts(self) -> dict[str, Any]:
        litellm = get_litellm()
        try:
            return dict(litellm.get_model_info(self._listed_as))
        except Exception:  # litellm's errors for an unknown model share no narrower base.
            return {}

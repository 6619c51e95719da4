"""A model on an Ollama server, which cuts a prompt to about 4,000 tokens unless it is told."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from teachers_aid.chat import NativeLimits
from teachers_aid.drivers.extras import require
from teachers_aid.drivers.litellm.failures import too_long
from teachers_aid.drivers.litellm.model import IMAGE_TYPES, Model

_SMALLEST_WINDOW = 16_384
_REPLY_TOKENS = 6_000
_IMAGE_TOKENS = 2_000
# A token holds about four bytes of prose, and seldom fewer than two and a half of anything.
_USUAL_BYTES, _FEWEST_BYTES = 4, 2.5


class OllamaModel(Model):
    """Its facts come from the server."""

    def __init__(self, name: str, params: Mapping[str, Any]) -> None:
        self._tag = name.partition("/")[2]
        # litellm's other route, ollama/, sends no tools.
        super().__init__(f"ollama_chat/{self._tag}")
        self._params = params
        self._shown: dict[str, Any] = {}
        self._window = _SMALLEST_WINDOW

    def native_mime_types(self) -> Sequence[str]:
        return IMAGE_TYPES if "vision" in self._show().get("capabilities", ()) else ()

    def native_limits(self) -> NativeLimits:
        return NativeLimits()

    def prices(self) -> tuple[float, float] | None:
        return None if self._tag.endswith("cloud") else (0.0, 0.0)

    def cost_of(self, reply: Any) -> float | None:
        return 0.0 if self.prices() else None

    def params_for(self, request: dict[str, Any]) -> dict[str, Any]:
        size, images = _measure(request)
        facts = self._show().get("model_info", {})
        trained = next((v for k, v in facts.items() if k.endswith(".context_length")), None)
        longest = self._params.get("num_ctx") or trained or float("inf")
        if size / _USUAL_BYTES > longest:
            raise too_long(self.name).error()
        needed = size / _FEWEST_BYTES + images * _IMAGE_TOKENS + _REPLY_TOKENS
        # It never shrinks, as the server loads the model again for each new size.
        window = self._window
        while window < min(needed, longest):
            window *= 2
        self._window = max(self._window, window)
        # With these, a prompt that we measured too short is an error, and is not cut.
        return {"num_ctx": min(window, longest), "extra_body": {"truncate": False, "shift": False}}

    def _show(self) -> dict[str, Any]:
        """Empty while the server does not answer: the call itself then says why."""
        if not self._shown:
            httpx = require("httpx", extra="litellm")
            base = self._params["api_base"] or os.environ.get("OLLAMA_API_BASE")
            base = (base or "http://localhost:11434").rstrip("/").removesuffix("/api/chat")
            key = self._params["api_key"] or os.environ.get("OLLAMA_API_KEY")
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            try:
                reply = httpx.post(f"{base}/api/show", json={"model": self._tag}, headers=headers)
                self._shown = dict(reply.raise_for_status().json())
            except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError):
                return {}
        return self._shown


def _measure(request: dict[str, Any]) -> tuple[int, int]:
    """The bytes of its text, and the number of its images."""
    texts, images = [request.get("tools")], 0
    for message in request["messages"]:
        content = message["content"]
        parts = content if isinstance(content, list) else [{"text": content}]
        images += sum("image_url" in part for part in parts)
        texts += [message.get("tool_calls"), *(part.get("text") for part in parts)]
    return len(json.dumps(texts, ensure_ascii=False).encode(errors="replace")), images

from __future__ import annotations

import logging
import os
import random
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, validate_call

from teachers_aid.chat import ChatResponse, Message, ToolDefinition
from teachers_aid.drivers.extras import require
from teachers_aid.drivers.litellm import wire
from teachers_aid.drivers.litellm.failures import Failure, diagnose
from teachers_aid.drivers.litellm.redaction import secrets_in
from teachers_aid.drivers.litellm.throttle import Throttle
from teachers_aid.errors import DriverError

logger = logging.getLogger(__name__)

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/webp")
_OUR_PARAMS = {"model", "messages", "tools", "stream", "max_retries", "num_retries"}
# Without these, importing litellm downloads a price list, loads .env and may log to stdout.
_ENVIRONMENT = {
    "LITELLM_LOG": "ERROR",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",
}
_import_lock = threading.Lock()


class LiteLLMDriver:
    """Sends each call through litellm. Threads that share a driver share its rate limits."""

    @validate_call(config=ConfigDict(hide_input_in_errors=True))
    def __init__(
        self,
        model: Annotated[str, Field(min_length=1)],
        api_base: str | None = None,
        api_key: str | None = None,
        *,
        timeout: PositiveFloat = 180,
        max_retries: NonNegativeInt = 4,
        requests_per_minute: PositiveFloat | None = None,
        max_workers: PositiveInt = 4,
        native_mime_types: Sequence[str] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> None:
        if taken := _OUR_PARAMS.intersection(params or ()):
            raise ValueError(f"params cannot hold {', '.join(sorted(taken))}: the driver sets that")
        self.model = model
        self.max_workers = max_workers
        self._max_retries = max_retries
        self._native_mime_types = native_mime_types
        self._throttle = Throttle(requests_per_minute)
        self._params = {
            "api_base": api_base or None,
            "api_key": api_key or None,
            "timeout": timeout,
            **(params or {}),
        }

    @property
    def description(self) -> str:
        return f"{self.model}, through litellm"

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse:
        retries = 0
        while isinstance(outcome := self._attempt(messages, tools), Failure):
            if not outcome.retry or retries == self._max_retries:
                raise DriverError(outcome.message, fatal=outcome.fatal)
            self._back_off(outcome, retries)
            retries += 1
        return wire.read_reply(outcome, self.model)

    def native_mime_types(self) -> Sequence[str]:
        if self._native_mime_types is not None:
            return self._native_mime_types
        litellm = _litellm()
        images = _IMAGE_TYPES if litellm.supports_vision(self.model) else ()
        return (*images, "application/pdf") if litellm.supports_pdf_input(self.model) else images

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """US dollars at the model's base prices, or None where litellm has no price."""
        litellm = _litellm()
        try:
            prices = litellm.get_model_info(self.model)
        except Exception:  # litellm's errors for an unknown model share no narrower base.
            return None
        cost = input_tokens * (prices.get("input_cost_per_token") or 0)
        return float(cost + output_tokens * (prices.get("output_cost_per_token") or 0))

    def _attempt(self, messages: Sequence[Message], tools: Sequence[ToolDefinition]) -> Any:
        """litellm's reply, or a Failure.

        Returned, not raised: litellm's exception and its frames hold the key, and must not
        become the context of our error.
        """
        litellm = _litellm()
        request = wire.write_request(messages, tools, self.model)
        self._throttle.wait_for_turn()
        try:
            return litellm.completion(**request, **self._params, max_retries=0)
        except Exception as error:  # Not all of litellm's errors descend from OpenAIError.
            return diagnose(error, litellm, self.model, secrets_in(self._params))

    def _back_off(self, failure: Failure, retries: int) -> None:
        delay = failure.retry_after
        if delay is None:
            delay = min(2 ** (retries + 1), 60) * random.uniform(0.75, 1)
        logger.info("%s Trying again in %.0f s.", failure.message, delay)
        self._throttle.back_off(delay, all_threads=failure.rate_limited)


def _litellm() -> Any:
    with _import_lock:
        return _import_litellm()


@cache
def _import_litellm() -> Any:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    litellm = require("litellm", extra="litellm")
    # stdout carries JSON and MCP, and litellm both prints and logs there. Without its own
    # handler, its records go wherever the host's logging sends them.
    litellm.suppress_debug_info = True
    log = logging.getLogger("LiteLLM")
    log.handlers = [each for each in log.handlers if not each.__module__.startswith("litellm")]
    return litellm

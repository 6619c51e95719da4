from __future__ import annotations

import logging
import random
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt, validate_call

from teachers_aid.chat import ChatResponse, Message, NativeLimits, ToolDefinition
from teachers_aid.drivers.litellm import wire
from teachers_aid.drivers.litellm.failures import Failure, diagnose
from teachers_aid.drivers.litellm.library import get_litellm
from teachers_aid.drivers.litellm.model import Model
from teachers_aid.drivers.litellm.ollama import OllamaModel
from teachers_aid.drivers.litellm.redaction import secrets_in
from teachers_aid.drivers.litellm.throttle import Throttle

logger = logging.getLogger(__name__)

_OUR_PARAMS = {"model", "messages", "tools", "stream", "max_retries", "num_retries"}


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
        self._throttle = Throttle(requests_per_minute, f"{model} {api_base or ''}")
        self._params = {
            "api_base": api_base or None,
            "api_key": api_key or None,
            "timeout": timeout,
            **(params or {}),
        }
        is_ollama = model.startswith(("ollama/", "ollama_chat/"))
        self._model = OllamaModel(model, self._params) if is_ollama else Model(model)

    @property
    def description(self) -> str:
        return f"{self.model}, through litellm"

    def send(
        self, messages: Sequence[Message], tools: Sequence[ToolDefinition] = ()
    ) -> ChatResponse:
        request = wire.Request(messages, tools, self._model)
        retries = 0
        while isinstance(outcome := self._attempt(request), Failure):
            if outcome.stale_thinking and request.has_thinking:
                request = wire.Request(messages, tools, self._model, replay_thinking=False)
                continue
            if not outcome.retry or retries == self._max_retries:
                raise outcome.error()
            self._back_off(outcome, retries)
            retries += 1
        return request.read_reply(outcome)

    def native_mime_types(self) -> Sequence[str]:
        if self._native_mime_types is not None:
            return self._native_mime_types
        return self._model.native_mime_types()

    def native_limits(self) -> NativeLimits:
        return self._model.native_limits()

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """US dollars at the model's base prices, or None where litellm has no price."""
        prices = self._model.prices()
        return None if prices is None else input_tokens * prices[0] + output_tokens * prices[1]

    def _attempt(self, request: wire.Request) -> Any:
        """litellm's reply, or a Failure.

        Returned, not raised: litellm's exception and its frames hold the key, and must not
        become the context of our error.
        """
        litellm, body = get_litellm(), request.body()
        params = self._model.params_for(body) | self._params
        if "max_completion_tokens" in params and "max_tokens" not in self._params:
            params.pop("max_tokens", None)
        self._throttle.wait_for_turn()
        try:
            return litellm.completion(**body, **params, max_retries=0)
        except Exception as error:  # Not all of litellm's errors descend from OpenAIError.
            return diagnose(error, litellm, self.model, secrets_in(self._params))

    def _back_off(self, failure: Failure, retries: int) -> None:
        delay = failure.retry_after
        if delay is None:
            delay = min(2 ** (retries + 1), 60) * random.uniform(0.75, 1)
        logger.info("%s Trying again in %.0f s.", failure.message, delay)
        self._throttle.back_off(delay, all_threads=failure.rate_limited)

"""What a failed call means for the teacher, and whether another try can help."""

from __future__ import annotations

import re
import textwrap
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from teachers_aid.drivers.litellm.redaction import redact

FILTERED = "The provider's content filter blocked this request or its reply."

# A longer wait than this means a daily or monthly limit, which no run can sit out.
_LONGEST_WAIT = 300
_NO_KEY = re.compile(r"missing (\w+ )?(credentials|api.key)|api_key client option", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low")
_GEMINI_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_PROVIDER_MESSAGE = re.compile(r'"message":\s*"((?:[^"\\]|\\.)+)"')
_CLASS_NAMES = re.compile(r"^(?:(?:litellm\.\w+|\w+Error|\w+Exception)(?::| -| )\s*)+")


@dataclass(frozen=True)
class Failure:
    message: str
    fatal: bool = False
    retry: bool = False
    rate_limited: bool = False
    retry_after: float | None = None


def diagnose(error: Exception, litellm: Any, model: str, secrets: Collection[str]) -> Failure:
    status = getattr(error, "status_code", None) or 0
    code = getattr(error, "code", None)
    text = str(error)
    if isinstance(error, litellm.ContextWindowExceededError):
        return Failure(f"This is more text than {model} can read at once. Send less of it.")
    if isinstance(error, litellm.ContentPolicyViolationError) or code == "content_policy_violation":
        return Failure(FILTERED)
    if isinstance(error, litellm.AuthenticationError) or status == 401 or _NO_KEY.search(text):
        advice = "Set the provider's environment variable, or the driver's api_key."
        return Failure(f"The API key for {model} is missing or wrong. {advice}", fatal=True)
    if status == 402 or _NO_CREDIT.search(f"{text} {getattr(error, 'body', '')}"):
        return Failure(f"The account for {model} has no credit left.", fatal=True)
    if "LLM Provider NOT provided" in text:
        advice = "Write the model as 'provider/model-name'."
        return Failure(f"litellm knows no provider for {model!r}. {advice}", fatal=True)
    if status == 429:
        return _rate_limit(model, _retry_after(error))
    if status == 408:
        return Failure(f"{model} did not answer in time.", retry=True)
    detail = _detail(text, secrets)
    if status == 403:
        return Failure(f"The API key may not use {model}: {detail}", fatal=True)
    if status == 404:
        return Failure(f"{model} was not found. Check model and api_base: {detail}", fatal=True)
    if isinstance(error, litellm.UnsupportedParamsError):
        return Failure(f"{model} does not support this request: {detail}", fatal=True)
    if status >= 500:
        wait = _retry_after(error)
        message = f"The provider of {model} failed or could not be reached: {detail}"
        return Failure(message, retry=(wait or 0) <= _LONGEST_WAIT, retry_after=wait)
    return Failure(f"The request to {model} was rejected: {detail}")


def _rate_limit(model: str, wait: float | None) -> Failure:
    message = f"The rate limit for {model} was reached."
    if wait is not None and wait > _LONGEST_WAIT:
        return Failure(f"{message} Try again in {wait / 60:,.0f} minutes.", fatal=True)
    return Failure(message, retry=True, rate_limited=True, retry_after=wait)


def _retry_after(error: Exception) -> float | None:
    """The seconds that the provider asked us to wait: a number or a date, or Gemini's own form."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    in_body = _GEMINI_DELAY.search(str(error))
    value = headers.get("retry-after") or (in_body[1] if in_body else "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _detail(text: str, secrets: Collection[str]) -> str:
    """The provider's own words, on one line, without litellm's class names or traceback."""
    text = text.partition("Traceback (most recent call last)")[0]
    quoted = _PROVIDER_MESSAGE.search(text)
    words = redact(quoted[1] if quoted else _CLASS_NAMES.sub("", text), secrets)
    return f"{textwrap.shorten(words, 300, placeholder=' …').rstrip('.') or 'no reason given'}."

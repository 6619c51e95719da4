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
from teachers_aid.errors import DriverError, RequestRejected
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop

FILTERED = gettext_noop("The provider's content filter blocked this request or its reply.")

# A longer wait than this means a daily or monthly limit, which no run can sit out.
_LONGEST_WAIT = 300
_BAD_KEY = gettext_noop(
    "The API key for %(model)s is missing or wrong. Set the provider's "
    "environment variable, or the driver's api_key. The provider says:"
)
_NO_CREDIT = gettext_noop(
    "The account for %(model)s has no credit left, or is at its spending limit:"
)
_UNKNOWN = gettext_noop("%(model)s was not found. Check model and api_base:")
_FATAL_STATUS = {
    401: _BAD_KEY,
    402: _NO_CREDIT,
    403: gettext_noop("The API key may not use %(model)s:"),
    404: _UNKNOWN,
}
# Providers give these under 400, 403, 404, 429 and 500 alike, so only their words tell.
_FATAL_WORDS = (
    (
        r"(key|token|credentials?)\b[^.]{0,40}\bexpired|expired.?(api.)?(key|token)",
        gettext_noop("The API key for %(model)s has expired:"),
    ),
    (
        r"missing (\w+ )?(credentials|api.key)|api_key client option|locate credentials"
        r"|default credentials",
        _BAD_KEY,
    ),
    (
        r"insufficient.(quota|balance|credits)|credit balance is too low|spend(ing)?.(limit|cap)"
        r"|API usage limits|billing.hard.limit|budget has been exceeded|key limit exceeded",
        _NO_CREDIT,
    ),
    (
        r"(not|n't|no endpoints found that) support (tool|function)(s|.use|.call)"
        r"|(tools|tool.use|(tool|function).call\w+) (is|are) not (enabled|supported)"
        r"|enable-auto-tool-choice|support parameters: \['tools'\]",
        gettext_noop(
            "%(model)s cannot call tools, which all our work needs. Choose another model:"
        ),
    ),
    (
        r"invalid.model|model identifier is invalid|model.not.found|unknown.model"
        r"|model not exist|not a valid model|on-demand throughput|decommissioned",
        _UNKNOWN,
    ),
    (r"location is not supported", gettext_noop("%(model)s is not offered where this server is:")),
    (
        r"no module named|pip install",
        gettext_noop("%(model)s needs a package that is not installed:"),
    ),
)
_DAILY = re.compile(r"per.?day|(daily|monthly) (quota|limit)", re.IGNORECASE)
_TOO_LONG = re.compile(r"exceeds? the (available )?context|request too large for", re.IGNORECASE)
_STALE_THINKING = re.compile(r"signature|encrypted.content|thinking.{0,2} block", re.IGNORECASE)
_GEMINI_DELAY = re.compile(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"')
_PROVIDER_MESSAGE = re.compile(r'"(?:message|error|detail)":\s*"((?:[^"\\]|\\.)+)"')
_CLASS_NAMES = re.compile(r"^(?:(?:litellm\.\w+|\w+Error|\w+Exception)(?::| -| )\s*)+")


@dataclass(frozen=True)
class Failure:
    message: str
    fatal: bool = False
    retry: bool = False
    rate_limited: bool = False
    retry_after: float | None = None
    # The provider would not take back thinking that it had sent.
    stale_thinking: bool = False
    rejected: bool = False
    too_long: bool = False

    def error(self) -> DriverError:
        if self.rejected:
            return RequestRejected(self.message, too_long=self.too_long)
        return DriverError(self.message, fatal=self.fatal)


def diagnose(error: Exception, litellm: Any, model: str, secrets: Collection[str]) -> Failure:
    status = getattr(error, "status_code", None) or 0
    code = getattr(error, "code", None)
    text = str(error)
    if isinstance(error, litellm.ContextWindowExceededError) or _TOO_LONG.search(text):
        return too_long(model)
    if isinstance(error, litellm.ContentPolicyViolationError) or code == "content_policy_violation":
        return Failure(_(FILTERED))
    if "LLM Provider NOT provided" in text:
        message = _(
            "litellm knows no provider for %(model)s. Write the model as 'provider/model-name'."
        ) % {"model": repr(model)}
        return Failure(message, fatal=True)
    detail = _detail(text, secrets)
    if cause := _fatal_cause(f"{text} {getattr(error, 'body', '')}", status):
        return Failure(_(cause) % {"model": model} + " " + detail, fatal=True)
    if status == 429:
        return _rate_limit(model, _retry_after(error), detail)
    if status == 408:
        return Failure(_("%(model)s did not answer in time.") % {"model": model}, retry=True)
    if isinstance(error, litellm.UnsupportedParamsError):
        return Failure(
            _("%(model)s does not support this request: %(detail)s")
            % {"model": model, "detail": detail},
            fatal=True,
        )
    if status >= 500:
        wait = _retry_after(error)
        message = _("The provider of %(model)s failed or could not be reached: %(detail)s") % {
            "model": model,
            "detail": detail,
        }
        return Failure(message, retry=(wait or 0) <= _LONGEST_WAIT, retry_after=wait)
    stale = bool(_STALE_THINKING.search(text))
    return Failure(
        _("The request to %(model)s was rejected: %(detail)s") % {"model": model, "detail": detail},
        rejected=True,
        stale_thinking=stale,
    )


def too_long(model: str) -> Failure:
    message = _("This is more text than %(model)s can read at once. Send less of it.") % {
        "model": model
    }
    return Failure(message, rejected=True, too_long=True)


def _fatal_cause(text: str, status: int) -> str | None:
    if status == 429 and _DAILY.search(text):
        return gettext_noop("The quota for %(model)s is used up for now:")
    told = (cause for words, cause in _FATAL_WORDS if re.search(words, text, re.IGNORECASE))
    return next(told, _FATAL_STATUS.get(status))


def _rate_limit(model: str, wait: float | None, detail: str) -> Failure:
    message = _("The rate limit for %(model)s was reached: %(detail)s") % {
        "model": model,
        "detail": detail,
    }
    if wait is not None and wait > _LONGEST_WAIT:
        return Failure(
            _("%(message)s Try again in %(minutes)s minutes.")
            % {"message": message, "minutes": f"{wait / 60:,.0f}"},
            fatal=True,
        )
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

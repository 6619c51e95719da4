"""Fetching, loading and running the model: all that touches mistralrs and the model hub."""

from __future__ import annotations

import json
import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from teachers_aid.chat import Usage
from teachers_aid.drivers.extras import require
from teachers_aid.drivers.local.models import Model
from teachers_aid.errors import DriverError

logger = logging.getLogger(__name__)

_CONTEXT_TOKENS = 8192
_lock = threading.Lock()


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool


class Session:
    """The completions that make up one reply, and the tokens they took."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.usage = Usage(cost=0.0)

    def chat_prompt(self, turns: Iterable[tuple[str, str]]) -> str:
        """The model's chat format, left open so that the start of the reply can be appended."""
        # The tokenizer reads "<|im_end|>" in any text as the end of a turn.
        written = (
            f"<|im_start|>{role}\n{text.replace('<|', '< |')}<|im_end|>\n" for role, text in turns
        )
        return f"{''.join(written)}<|im_start|>assistant\n{self._model.reply_opening}"

    def complete(
        self,
        prompt: str,
        *,
        max_tokens: int,
        grammar: str | dict[str, Any] | None = None,
        temperature: float = 0.0,
    ) -> Completion:
        """Continue the prompt. The grammar is a regular expression or a JSON Schema."""
        with _lock:
            runner = _runner(self._model)
            _check_fit(len(runner.tokenize_text(prompt, False, None)), max_tokens)
            request = _mistralrs().CompletionRequest(
                prompt=prompt,
                model="default",
                max_tokens=max_tokens,
                temperature=temperature,
                **_grammar_options(grammar),
            )
            try:
                reply = runner.send_completion_request(request)
            except (ValueError, RuntimeError) as error:
                raise DriverError(f"The embedded model failed: {_first_line(error)}") from error
            usage = Usage(reply.usage.prompt_tokens, reply.usage.completion_tokens, 0.0)
        self.usage += usage
        return Completion(reply.choices[0].text, reply.choices[0].finish_reason == "length")


def _check_fit(prompt_tokens: int, reply_tokens: int) -> None:
    room = _CONTEXT_TOKENS - reply_tokens
    if prompt_tokens > room:
        raise DriverError(
            f"This is more text than the embedded model can read at once: {prompt_tokens:,} "
            f"tokens, and it has room for {room:,}. Send less of it, or use a larger model."
        )


def _grammar_options(grammar: str | dict[str, Any] | None) -> dict[str, str]:
    if isinstance(grammar, dict):
        return {"grammar_type": "json_schema", "grammar": json.dumps(grammar)}
    return {"grammar_type": "regex", "grammar": grammar} if grammar else {}


@cache
def _mistralrs() -> Any:
    with _rust_logging_off():
        return require("mistralrs", extra="local")


@cache
def _runner(model: Model) -> Any:
    mistralrs = _mistralrs()
    folder = _fetch(model)
    logger.info("Loading %s.", model.name)
    try:
        with _rust_logging_off():
            return mistralrs.Runner(
                which=mistralrs.Which.Plain(model_id=folder),
                in_situ_quant=model.quantisation,
                token_source="none",
                # On a CPU, mistralrs never evicts from this cache.
                prefix_cache_n=0,
            )
    except (ValueError, RuntimeError, OSError) as error:
        message = f"The embedded model in {folder} could not be loaded: {_first_line(error)}"
        raise DriverError(message, fatal=True) from error


def _fetch(model: Model) -> str:
    """The model's folder in the hub's cache. Once it is complete, no network is used."""
    hub = require("huggingface_hub", extra="local")
    cached = [hub.try_to_load_from_cache(model.name, name) for name in model.files]
    if all(isinstance(path, str) for path in cached):
        return str(Path(cached[0]).parent)
    # A warning, so that it reaches stderr even where logging is not set up.
    logger.warning("Downloading %s to %s.", model, hub.constants.HF_HUB_CACHE)
    try:
        return str(hub.snapshot_download(model.name, allow_patterns=list(model.files), token=False))
    except Exception as error:  # The hub, its HTTP client and the disk share no narrower base.
        message = f"{model.name} could not be downloaded: {_first_line(error)}"
        raise DriverError(message, fatal=True) from error


@contextmanager
def _rust_logging_off() -> Iterator[None]:
    """mistralrs logs to stdout, which carries JSON and MCP. It reads this variable once."""
    before = os.environ.get("RUST_LOG")
    os.environ["RUST_LOG"] = "off"
    try:
        yield
    finally:
        if before is None:
            del os.environ["RUST_LOG"]
        else:
            os.environ["RUST_LOG"] = before


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") + "."

"""Fetching, loading and running the model: all that touches mistralrs and the model hub."""

from __future__ import annotations

import ctypes
import json
import logging
import math
import os
import platform
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from teachers_aid.chat import Usage
from teachers_aid.drivers.extras import require
from teachers_aid.errors import DriverError

logger = logging.getLogger(__name__)

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DESCRIPTION = f"{MODEL} (a 3.4 GB download from Hugging Face, once; needs 7 GB of memory)"

_FILES = (
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
)
_CONTEXT_TOKENS = 8192
# The token that comes before every number. Words carry their own space.
_LONE_SPACE = 216
# On a CPU, mistralrs never evicts from its prefix cache. It keeps about 96 MB for each block of a
# completion's tokens, so after this many blocks the model is loaded afresh.
_BLOCK_TOKENS = 512
_MOST_BLOCKS = 26
_lock = threading.Lock()


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool


def chat_prompt(turns: Iterable[tuple[str, str]]) -> str:
    """The model's chat format, left open so that the start of the reply can be appended."""
    # The tokenizer reads "<|im_end|>" in any text as the end of a turn.
    written = (
        f"<|im_start|>{role}\n{text.replace('<|', '< |')}<|im_end|>\n" for role, text in turns
    )
    return f"{''.join(written)}<|im_start|>assistant\n"


class Session:
    """The completions that make up one reply, and the tokens they took."""

    def __init__(self) -> None:
        self.usage = Usage(cost=0.0)

    def complete(
        self,
        prompt: str,
        *,
        max_tokens: int,
        grammar: str | dict[str, Any] | None = None,
        temperature: float = 0.1,
        numbers: bool = True,
    ) -> Completion:
        """Continue the prompt. The grammar is a regular expression or a JSON Schema."""
        with _lock:
            if _loaded().blocks >= _MOST_BLOCKS:
                _unload()
            runner = _loaded().runner
            _check_fit(len(runner.tokenize_text(prompt, False, None)), max_tokens)
            request = _mistralrs().CompletionRequest(
                prompt=prompt,
                model="default",
                max_tokens=max_tokens,
                temperature=temperature,
                logit_bias=None if numbers else {_LONE_SPACE: -100.0},
                **_grammar_options(grammar),
            )
            try:
                reply = runner.send_completion_request(request)
            except (ValueError, RuntimeError) as error:
                raise DriverError(f"The embedded model failed: {_first_line(error)}") from error
            usage = Usage(reply.usage.prompt_tokens, reply.usage.completion_tokens, 0.0)
            _loaded().blocks += math.ceil(usage.total_tokens / _BLOCK_TOKENS)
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


@dataclass
class _Loaded:
    runner: Any
    blocks: int = 0


@cache
def _loaded() -> _Loaded:
    return _Loaded(_load_runner())


def _unload() -> None:
    _loaded.cache_clear()
    # The engine's own thread frees its memory, and glibc keeps that until it is asked for it.
    time.sleep(1)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _load_runner() -> Any:
    mistralrs = _mistralrs()
    folder = _fetch_model()
    logger.info("Loading %s.", MODEL)
    try:
        with _rust_logging_off():
            # Q4K writes faster, but takes half a minute longer to load and more memory.
            return mistralrs.Runner(
                which=mistralrs.Which.Plain(model_id=folder),
                in_situ_quant="Q8_0",
                token_source="none",
                prefix_cache_n=2,
            )
    except (ValueError, RuntimeError, OSError) as error:
        message = f"The embedded model in {folder} could not be loaded: {_first_line(error)}"
        raise DriverError(message, fatal=True) from error


def _fetch_model() -> str:
    """The model's folder in the hub's cache. Once it is complete, no network is used."""
    hub = require("huggingface_hub", extra="local")
    cached = [hub.try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return str(Path(cached[0]).parent)
    # A warning, so that it reaches stderr even where logging is not set up.
    logger.warning("Downloading %s to %s.", DESCRIPTION, hub.constants.HF_HUB_CACHE)
    try:
        return str(hub.snapshot_download(MODEL, allow_patterns=list(_FILES), token=False))
    except Exception as error:  # The hub, its HTTP client and the disk share no narrower base.
        message = f"{MODEL} could not be downloaded: {_first_line(error)}"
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

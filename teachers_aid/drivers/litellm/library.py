"""litellm itself, imported on first use and kept off the network and stdout."""

from __future__ import annotations

import logging
import os
import threading
from functools import cache
from typing import Any

from teachers_aid.drivers.extras import require

# Without these, importing litellm downloads a price list, loads .env and may log to stdout.
_ENVIRONMENT = {
    "LITELLM_LOG": "ERROR",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",
}
_import_lock = threading.Lock()


def get_litellm() -> Any:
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

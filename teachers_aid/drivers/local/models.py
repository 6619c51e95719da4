"""The models that the embedded driver can run, and the one that suits this machine."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from teachers_aid.conf import SettingsError, suggest
from teachers_aid.drivers.extras import require

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_SETTINGS = ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class Model:
    name: str
    files: tuple[str, ...]
    download_gb: float
    memory_gb: int
    quantisation: str
    # What a reply starts with, so that the model answers without thinking aloud.
    reply_opening: str = ""

    def __str__(self) -> str:
        return (
            f"{self.name} (a {self.download_gb} GB download from Hugging Face, once; "
            f"needs {self.memory_gb} GB of free memory)"
        )


LARGE = Model(
    "HuggingFaceTB/SmolLM3-3B",
    (
        *_SETTINGS,
        "chat_template.jinja",
        "model.safetensors.index.json",
        "model-00001-of-00002.safetensors",
        "model-00002-of-00002.safetensors",
    ),
    download_gb=6.2,
    memory_gb=8,
    quantisation="Q4K",
    reply_opening="<think>\n\n</think>\n",
)
SMALL = Model(
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    (*_SETTINGS, "model.safetensors"),
    download_gb=3.4,
    memory_gb=5,
    quantisation="Q8_0",
)
_BY_NAME = {model.name: model for model in (LARGE, SMALL)}


def model_named(name: str) -> Model:
    if name not in _BY_NAME:
        raise SettingsError(
            [(f"The embedded driver has no model {name!r}.", suggest(name, _BY_NAME))]
        )
    return _BY_NAME[name]


# Once, because a loaded model takes the very memory that is measured.
@cache
def model_that_fits() -> Model:
    free = require("psutil", extra="local").virtual_memory().available
    with suppress(OSError, ValueError):
        free = min(free, int(_CONTAINER_LIMIT.read_text()))
    return LARGE if free >= LARGE.memory_gb * 10**9 else SMALL

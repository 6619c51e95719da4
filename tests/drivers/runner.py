"""Stand-ins for mistralrs and the model hub."""

import json
import os
import re
from types import SimpleNamespace

import jsonschema


class CutOff(str):
    """A completion that the token limit ended."""


class FakeMistralrs:
    """Gives scripted completions, and fails on one that the request's grammar does not allow."""

    CompletionRequest = SimpleNamespace
    Which = SimpleNamespace(Plain=SimpleNamespace)

    def __init__(self):
        self.script = []
        self.requests = []
        self.loads = []

    def will_write(self, *completions):
        self.script += completions

    def Runner(self, which, **options):
        self.loads.append(SimpleNamespace(folder=which.model_id, log=os.environ.get("RUST_LOG")))
        return self

    def tokenize_text(self, text, add_special_tokens, enable_thinking):
        return text.split()

    def send_completion_request(self, request):
        self.requests.append(request)
        text = self.script.pop(0)
        text = text(request) if callable(text) else text
        if isinstance(text, Exception):
            raise text
        cut_off = isinstance(text, CutOff)
        if not cut_off:
            _check_grammar(request, text)
        return SimpleNamespace(
            choices=[SimpleNamespace(text=text, finish_reason="length" if cut_off else "stop")],
            usage=SimpleNamespace(prompt_tokens=100, completion_tokens=10),
        )


def _check_grammar(request, text):
    kind = getattr(request, "grammar_type", None)
    if kind == "regex":
        assert re.fullmatch(request.grammar, text), f"The grammar does not allow {text!r}."
    elif kind == "json_schema":
        jsonschema.validate(json.loads(text), json.loads(request.grammar))


class FakeHub:
    constants = SimpleNamespace(HF_HUB_CACHE="cache")

    def __init__(self):
        self.missing = set()
        self.download = lambda: "downloaded"

    def try_to_load_from_cache(self, model, name):
        return None if name in self.missing else f"cached/{name}"

    def snapshot_download(self, model, **options):
        return self.download()

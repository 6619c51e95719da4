import socket
import sys
from functools import cache
from types import SimpleNamespace

import pytest

from teachers_aid.drivers.litellm import LiteLLMDriver, throttle
from teachers_aid.drivers.local import models, runtime
from tests.drivers.provider import Provider
from tests.drivers.runner import FakeHub, FakeMistralrs
from tests.drivers.wires import Anthropic, Gemini, OpenAI


class Clock:
    """Stands in for the time module: sleeping moves it on at once."""

    def __init__(self):
        self.now = 0.0
        self.sleeps = []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(throttle, "time", clock)
    return clock


@pytest.fixture
def provider(monkeypatch):
    """No other address can be reached meanwhile, and a try at one fails the test."""
    provider, elsewhere, look_up = Provider(), [], socket.getaddrinfo

    def only_the_provider(host, port, *arguments, **options):
        if (host, port) != provider.server_address:
            elsewhere.append((host, port))
            raise OSError("Only the provider may be called.")
        return look_up(host, port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_provider)
    yield provider
    provider.close()
    assert elsewhere == []


@pytest.fixture(params=[OpenAI, Anthropic, Gemini])
def wire(request):
    return request.param


@pytest.fixture
def connect(provider, clock):
    def connect(wire=OpenAI, **options):
        defaults = {"model": wire.model, "api_base": provider.url + wire.path, "api_key": "k3y"}
        return LiteLLMDriver(**defaults | wire.options | options)

    return connect


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub := FakeHub())
    return hub


@pytest.fixture
def memory(monkeypatch, tmp_path):
    memory = SimpleNamespace(available=16 * 10**9)
    monkeypatch.setitem(sys.modules, "psutil", SimpleNamespace(virtual_memory=lambda: memory))
    monkeypatch.setattr(models, "_CONTAINER_LIMIT", tmp_path / "absent")
    models.model_that_fits.cache_clear()
    yield memory
    models.model_that_fits.cache_clear()


@pytest.fixture
def model(hub, memory, monkeypatch):
    monkeypatch.setitem(sys.modules, "mistralrs", model := FakeMistralrs())
    for name in ("_mistralrs", "_runner"):
        monkeypatch.setattr(runtime, name, cache(getattr(runtime, name).__wrapped__))
    return model

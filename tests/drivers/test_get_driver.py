import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from teachers_aid.chat import Message
from teachers_aid.drivers import get_driver
from teachers_aid.drivers.local import LocalDriver
from tests.drivers.wires import OpenAI

LITELLM = "teachers_aid.drivers.litellm.LiteLLMDriver"


@pytest.fixture
def configure(settings):
    def configure(backend, **options):
        settings.TEACHERS_AID = {"DRIVER": {"BACKEND": backend, "OPTIONS": options}}

    return configure


def test_there_is_no_default_and_the_error_says_how_to_set_one(settings):
    settings.TEACHERS_AID = {}
    with pytest.raises(ImproperlyConfigured, match=r"is not set.*LiteLLMDriver.*LocalDriver"):
        get_driver()


def test_the_options_reach_the_driver(configure, provider):
    provider.will_send(OpenAI.reply("Hello"))
    configure(LITELLM, model=OpenAI.model, api_base=provider.url, api_key="k3y")

    assert get_driver().send([Message.user("Hello")]).text == "Hello"


def test_the_embedded_model_needs_no_options(configure):
    configure("teachers_aid.drivers.local.LocalDriver")
    assert isinstance(get_driver(), LocalDriver)


@pytest.mark.parametrize(
    ("backend", "words"),
    [
        ("teachers_aid.drivers.Missing", "cannot be imported"),
        ("math.pi", "not a driver"),
        ("builtins.dict", "not a driver"),
    ],
)
def test_a_wrong_backend_is_named(backend, words, configure):
    configure(backend)
    with pytest.raises(ImproperlyConfigured, match=f"{backend}.*{words}"):
        get_driver()


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({}, "model"),
        ({"model": None}, "model"),
        ({"model": ""}, "model"),
        ({"model": "a/b", "apikey": "plum-Zebra-42"}, "apikey"),
        ({"model": "a/b", "requests_per_minute": 0}, "requests_per_minute"),
        ({"model": "a/b", "max_retries": -1}, "max_retries"),
        ({"model": "a/b", "native_mime_types": "image/png"}, "native_mime_types"),
        ({"model": "a/b", "params": {"stream": True}}, "stream"),
    ],
)
def test_a_wrong_option_is_named_on_one_line_without_any_key(options, name, configure):
    configure(LITELLM, api_key="plum-Zebra-42", **options)

    with pytest.raises(ImproperlyConfigured, match=rf"OPTIONS.*{name}") as caught:
        get_driver()

    assert "Zebra" not in f"{caught.value} {caught.value.__cause__}"
    assert "\n" not in str(caught.value)


def test_the_manuals_samples_run(settings, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/drivers.md").read_text(encoding="utf-8")
    names = {}

    for sample in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(sample, names)
        settings.TEACHERS_AID = names["TEACHERS_AID"]
        get_driver()

    assert names["EchoDriver"]().send([Message.user("Hello")]).text == "Hello"

"""Ways to reach a language model. Importing them imports no LLM library."""

from __future__ import annotations

from typing import Literal

from pydantic import ValidationError

from teachers_aid import conf
from teachers_aid.chat import ChatDriver

__all__ = ["get_driver"]

_HOW_TO_SET = (
    "For a provider, set it to {'BACKEND': 'teachers_aid.drivers.litellm.LiteLLMDriver', "
    "'OPTIONS': {'model': 'provider/model-name'}}. To try things out without a key, set it to "
    "{'BACKEND': 'teachers_aid.drivers.local.LocalDriver'}."
)


def get_driver(name: Literal["DRIVER", "CHECK_DRIVER"] = "DRIVER") -> ChatDriver:
    """Build the driver that the settings name. There is no default."""
    config, setting = getattr(conf.get_config(), name), f"TEACHERS_AID[{name!r}]"
    if config is None:
        raise conf.SettingsError([(f"{setting} is not set, so there is no model.", _HOW_TO_SET)])
    backend = conf.load(config.BACKEND, f"{setting}['BACKEND']")
    if not callable(backend):
        raise _not_a_driver(setting, config.BACKEND)
    try:
        driver = backend(**config.OPTIONS)
    except (TypeError, ValueError) as error:
        fault = f"{setting}['OPTIONS'] do not suit {config.BACKEND}."
        raise conf.SettingsError([(fault, _explain(error))]) from error
    if not isinstance(driver, ChatDriver):
        raise _not_a_driver(setting, config.BACKEND)
    return driver


def _explain(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return " ".join(
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()
        )
    return f"{str(error).rstrip('.')}."


def _not_a_driver(setting: str, path: str) -> conf.SettingsError:
    fault = f"{setting}['BACKEND'] names {path!r}, which is not a driver."
    hint = "A driver has the methods send(messages, tools) and native_mime_types()."
    return conf.SettingsError([(fault, hint)])

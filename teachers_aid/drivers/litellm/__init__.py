"""Any provider that litellm can reach."""

from teachers_aid.drivers.litellm.driver import LiteLLMDriver

__all__ = ["LiteLLMDriver"]

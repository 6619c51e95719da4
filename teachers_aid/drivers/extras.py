"""Optional libraries, imported when a driver first needs them."""

import importlib
from typing import Any

from teachers_aid.errors import DriverError


def require(module: str, *, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DriverError(
            f"This needs {module}, which cannot be imported ({error}). "
            f'Install it with: pip install "teachers-aid[{extra}]"',
            fatal=True,
        ) from error

from typing import Any

from django.http import HttpRequest


class ReadOnlyMixin:
    """Even for a superuser: deleting a delegation, say, would lift its conversation's taint."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

"""Columns that behave on MySQL and MariaDB as they do on other databases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _CharField = models.CharField[Any, str]
else:
    _CharField = models.CharField


class KeyField(_CharField):
    """Text that identifies something, so "acme" is neither "Acme" nor "acmé"."""

    def db_parameters(self, connection: Any) -> Any:
        return {**super().db_parameters(connection), "collation": exact_collation(connection)}


class JSONField(models.JSONField):
    """Kept as text on MySQL, which cannot sort rows that have a large value of its JSON type."""

    def db_type(self, connection: Any) -> str | None:
        is_mysql = connection.vendor == "mysql" and not connection.mysql_is_mariadb
        return "longtext" if is_mysql else super().db_type(connection)


def exact_collation(connection: Any) -> str | None:
    """None where the database compares text exactly by default."""
    if connection.vendor != "mysql":
        return None
    return "utf8mb4_nopad_bin" if connection.mysql_is_mariadb else "utf8mb4_0900_bin"

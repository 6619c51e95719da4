"""Typed access to XML and HTML elements."""

from __future__ import annotations

from typing import cast

from lxml.etree import _Element as Element

__all__ = ["Element", "all_text", "local_name", "select"]


def local_name(element: Element | None) -> str:
    return "" if element is None else str(element.tag).rpartition("}")[2]


def all_text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def select(element: Element, xpath: str) -> list[Element]:
    return cast("list[Element]", element.xpath(xpath))

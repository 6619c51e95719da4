"""What a web page's own style sheets and attributes declare for each of its elements."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2  # type: ignore[import-untyped]
import tinycss2  # type: ignore[import-untyped]
from tinycss2.color4 import parse_color  # type: ignore[import-untyped]

from teachers_aid.reading.elements import Element, all_text, select
from teachers_aid.reading.visibility import Colour, colour_of

Style = dict[str, str]
# The value of a property that depends on the screen, on a click or on a script.
UNKNOWN = "?"
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background-color",
    "background": "background-image",
}
_PICTURE = re.compile(r"url\(|gradient\(|image|var\(")
_EVERY_SCREEN = ("", "all", "screen", "only screen")
_SWITCHED = ("display", "visibility", "opacity", "height", "max-height", "left", "top")
# A sheet from a service for fonts sets no colours.
_LINKED = "//link[contains(@rel, 'stylesheet') and not(contains(@href, 'fonts'))]"
_CONTROLS = (
    "//script/text()|//@*[starts-with(name(), 'on') or name()='aria-controls'"
    " or (starts-with(name(), 'data-') and contains(name(), 'target'))]"
)


class _Rule(NamedTuple):
    normal: Style
    important: Style
    # The classes and ids, or else the tag, of what it styles.
    subjects: frozenset[str]
    is_conditional: bool


class Styles:
    def __init__(self, root: Element) -> None:
        # False once there may be rules that we cannot read.
        self.is_complete = not select(root, _LINKED)
        self._matcher = cssselect2.Matcher()
        self._by_subject: dict[str, list[_Rule]] = defaultdict(list)
        self._scripted = set(re.findall(r"[\w-]+", " ".join(map(str, select(root, _CONTROLS)))))
        for sheet in root.iter("style"):
            rules = tinycss2.parse_stylesheet(all_text(sheet), True, True)
            self._add(rules, sheet.get("media", "").strip().lower() not in _EVERY_SCREEN)
        self._declared: dict[Element, Style] = {}
        if self._by_subject:
            for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
                if matches := self._matcher.match(each):
                    element = each.etree_element
                    self._declared[element] = self._cascade(element, matches)

    def of(self, element: Element) -> Style:
        """Without what it inherits."""
        if element in self._declared:
            return self._declared[element]
        return self._cascade(element, []) if element.attrib else {}

    def _add(self, rules: Iterable[Any], is_conditional: bool) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                self._add_rule(rule, is_conditional)
            elif rule.type != "at-rule":
                continue
            elif rule.lower_at_keyword == "import":
                self.is_complete &= "fonts" in tinycss2.serialize(rule.prelude)
            elif rule.content and rule.lower_at_keyword in (
                "media",
                "supports",
                "layer",
                "container",
            ):
                condition = tinycss2.serialize(rule.prelude).strip().lower()
                inner = tinycss2.parse_rule_list(rule.content, True, True)
                self._add(inner, is_conditional or condition not in _EVERY_SCREEN)

    def _add_rule(self, rule: Any, is_conditional: bool) -> None:
        normal, important = _declarations(rule.content)
        if any(token.type == "{} block" for token in rule.content):  # Nested rules.
            self.is_complete = False
        try:
            for selector in cssselect2.parser.parse(rule.prelude):
                entry = _Rule(normal, important, _subjects(selector.parsed_tree), is_conditional)
                self._matcher.add_selector(cssselect2.compiler.CompiledSelector(selector), entry)
                for subject in entry.subjects if selector.pseudo_element is None else ():
                    self._by_subject[subject].append(entry)
        except cssselect2.SelectorError:
            is_browsers_own = "::" in tinycss2.serialize(rule.prelude)
            if not is_browsers_own and {"color", "background-color"} & {*normal, *important}:
                self.is_complete = False

    def _cascade(self, element: Element, matches: list[Any]) -> Style:
        style = {
            name: value.strip().lower()
            for key, name in _ATTRIBUTES.items()
            if (value := element.get(key))
        }
        rules = [rule for _, _, part, rule in matches if part is None]
        normal, important = _inline(element.get("style", ""))
        for rule in rules:
            self._apply(rule, rule.normal, style, rules, element)
        style |= normal
        for rule in rules:
            self._apply(rule, rule.important, style, rules, element)
        for _, _, part, rule in matches:
            if part in ("before", "after") and paints(rule.normal | rule.important):
                style["background-image"] = UNKNOWN
        return style | important

    def _apply(
        self, rule: _Rule, declared: Style, style: Style, matched: list[_Rule], element: Element
    ) -> None:
        for name, value in declared.items():
            may_not_apply = rule.is_conditional and style.get(name) != value
            may_change = name in _SWITCHED and self._may_change(name, value, rule, matched, element)
            style[name] = UNKNOWN if may_change or may_not_apply else value

    def _may_change(
        self, name: str, value: str, rule: _Rule, matched: list[_Rule], element: Element
    ) -> bool:
        """By a script that names it, or by a rule such as `.tab.open` beside `.tab`."""
        names = (element.get("id", ""), *element.get("class", "").split(), *rule.subjects)
        return any(each.lstrip(".#") in self._scripted for each in names) or any(
            (other.normal | other.important).get(name, value) != value and other not in matched
            for subject in rule.subjects
            for other in self._by_subject[subject]
        )


def paints(style: Style) -> bool:
    colour = style.get("background-color", "transparent")
    return style.get("background-image", "none") != "none" or paint_of(colour)[1] > 0


@lru_cache(256)
def paint_of(stated: str) -> tuple[Colour | None, float]:
    """The colour, if it can be told, and its opacity."""
    parsed = parse_color(stated)
    if parsed is None or isinstance(parsed, str):
        return colour_of(stated), 1  # Old attributes leave out the "#".
    if parsed.space not in ("srgb", "hsl", "hwb"):
        return None, parsed.alpha
    red, green, blue = (round(255 * min(max(part, 0), 1)) for part in parsed.to("srgb").coordinates)
    return (red, green, blue), parsed.alpha


def _subjects(tree: Any) -> frozenset[str]:
    parts = getattr(tree, "right", tree).simple_selectors
    names = [f".{part.class_name}" for part in parts if hasattr(part, "class_name")]
    names += [f"#{part.ident}" for part in parts if hasattr(part, "ident")]
    tags = [part.lower_local_name for part in parts if hasattr(part, "lower_local_name")]
    return frozenset(names or tags or ["*"])


@lru_cache(1024)
def _inline(stated: str) -> tuple[Style, Style]:
    return _declarations(stated)


def _declarations(content: Any) -> tuple[Style, Style]:
    """The normal ones, and the important ones."""
    found: tuple[Style, Style] = {}, {}
    for each in tinycss2.parse_blocks_contents(content, True, True):
        if each.type == "declaration":
            found[each.important].update(_longhands(each.lower_name, each.value))
    return found


def _longhands(name: str, tokens: list[Any]) -> Iterator[tuple[str, str]]:
    words = [
        each.serialize().lower() for each in tokens if each.type not in ("whitespace", "comment")
    ]
    if name == "background":
        colours = [word for word in words if parse_color(word) is not None]
        yield "background-color", colours[-1] if colours else "transparent"
        yield "background-image", UNKNOWN if any(map(_PICTURE.search, words)) else "none"
    elif name == "font":
        sizes = (word for word in words if re.fullmatch(r"0|[\d.]+[a-z%]+", word))
        yield "font-size", next(sizes, UNKNOWN)
    else:
        yield name.removeprefix("-webkit-"), " ".join(words)

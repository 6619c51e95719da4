"""The words that Markdown shows."""

from __future__ import annotations

import html
import re

ADDRESS = r"https?://[^\s<>|]*[^\s<>|.,;:!?'\"”’)\]*_`]"
LINK = re.compile(
    r"\[(?P<words>(?:[^\[\]\\]|\\.|\[[^\[\]]*\])*+)\]"
    r"\((?P<target>(?:[^()]|\([^()]*\)){0,2000}+)\)"
    rf"|(?P<bare>{ADDRESS})"
)
_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)")
_AUTOLINK = re.compile(r"<((?:https?://|[\w.+-]+@)[^\s<>]+)>")
_LAYOUT = re.compile(
    r"</?(?:a|b|br|div|em|i|p|span|strong|sub|sup|u)\b[^<>]*>"
    r"|^(?:```|~~~).*$"  # a code fence
    r"|^\|[-:| ]+$"  # the rule under a table's header
    r"|^ *(?:> ?)+"
    r"|\[\^\w+\]:?"  # a footnote's number
    r"|\\$",
    re.MULTILINE,
)
_BLOCK_TAG = re.compile(r"</?(?:blockquote|h[1-6]|li|ol|ul|table|tbody|thead|t[dhr])\b[^<>]*>")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_EMPHASIS = re.compile(r"(?P<times>(?<=\d)\*(?=\d)| \* )|[*`]+|(?<!\w)_+|(?<!_)_++(?!\w)")


def plain(markdown: str) -> str:
    """The words that a reader sees, on one line."""
    text = _BLOCK_TAG.sub(" ", _AUTOLINK.sub(r"\1", _PICTURE.sub("", markdown)))
    text = LINK.sub(lambda link: link["bare"] or link["words"], _LAYOUT.sub("", text))
    text = _EMPHASIS.sub(lambda mark: mark["times"] or "", ESCAPE.sub(r"\1", text))
    return " ".join(html.unescape(text).split())

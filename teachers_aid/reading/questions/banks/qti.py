"""QTI 1.2: one XML file, or a package or cartridge that holds several."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading.archive import Archive
from teachers_aid.reading.elements import Element
from teachers_aid.reading.questions.banks.html_text import Files, HtmlText
from teachers_aid.reading.questions.banks.qti_item import read_item
from teachers_aid.reading.questions.banks.xml import parse, word_of
from teachers_aid.reading.questions.collector import Collector
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.translation import gettext

_FILE_BASE = re.compile(r"\$IMS[-_]CC[-_]FILEBASE\$/?")
_VERSION_2 = re.compile(rb"<(?:\w+:)?(?:assessmentItem|qti-assessment-item)\b")


def read_qti(file: Attachment) -> QuestionSheet:
    collector = Collector(file.name)
    if file.data.startswith(b"PK"):
        tests = list(_package(file, collector))
    else:
        tests = [(parse(file.name, file.data), lambda address: None)]
    banks = {bank.get("ident") for root, _ in tests for bank in root.iter("objectbank")}
    number, seen = 0, set()
    for root, files in tests:
        html = HtmlText(collector, files)
        for item in root.iter("item"):
            # Tests that share a question each have a copy.
            if (identity := (item.get("ident"), word_of(item))) not in seen:
                seen.add(identity)
                with collector.question(number := number + 1):
                    read_item(collector, html, item)
    drawn = {word_of(link) for root, _ in tests for link in root.iter("sourcebank_ref")}
    if drawn - banks or any(root.find(".//bankentry_item") is not None for root, _ in tests):
        collector.notice(
            gettext("a test draws on a bank that is not in the file; export that too.")
        )
    return collector.finish()


def _package(file: Attachment, collector: Collector) -> Iterator[tuple[Element, Files]]:
    archive = Archive(file)
    archive.check_parts()
    tests: dict[str, Element] = {}
    is_newer = False
    for path, data in archive.contents(".xml", ".XML", ".qti", ".dat"):
        start = data[:4096].replace(b"\0", b"")
        is_newer = is_newer or bool(_VERSION_2.search(start))
        if b"questestinterop" in start and not path.startswith("__MACOSX"):
            root = parse(f"{file.name} ({path})", data)
            if root.find(".//item") is not None or root.find(".//sourcebank_ref") is not None:
                tests[path] = root
    # Canvas writes a test twice, and only its own copy has every question.
    for path in [path for path in tests if "non_cc_assessments/" in path]:
        base, _, name = path.partition("non_cc_assessments/")
        tests.pop(f"{base}{name.partition('.')[0]}/assessment_qti.xml", None)
    if is_newer and not tests:
        raise ReadError(
            gettext("%(name)s is QTI 2 or 3; export it as QTI 1.2 or Moodle XML.")
            % {"name": file.name}
        )
    manifest = next((data for _, data in archive.contents("imsmanifest.xml")), b"")
    if re.search(rb"""href=["'][^"']+\.html?["']""", manifest):
        collector.notice(gettext("only its questions were read, and not its pages."))
    listed = re.findall(rb"""href=["']([^"']+)""", manifest)
    order = {name: place for place, name in enumerate(listed)}
    for path in sorted(tests, key=lambda path: order.get(path.encode(), len(listed))):
        yield tests[path], _files(archive, posixpath.dirname(path))


def _files(archive: Archive, folder: str) -> Files:
    @cache
    def read(address: str) -> bytes | None:
        path = _FILE_BASE.sub("", unquote(address.partition("?")[0]))
        for base in (folder, posixpath.dirname(folder), ""):
            for inner in ("", "web_resources"):
                if (found := posixpath.normpath(posixpath.join(base, inner, path))) in archive:
                    return archive.read(found)
        return None

    return read

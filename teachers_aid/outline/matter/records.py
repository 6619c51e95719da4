"""What a file says about itself: its revisions, who signs it, and whose it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from teachers_aid.outline.matter import pieces, words
from teachers_aid.outline.matter.survey import Survey
from teachers_aid.reading.headings.contents import is_prose

_BLANK = re.compile(r"(?:\\?_){4}|\.{6}|…{2}")
_HOLDS_A_PLACE = re.compile("blank|to enter", re.IGNORECASE)
# How much prose a record or a form may have around it.
_RECORD_PROSE = 300
_FORM_CHARS = 1500
_RECEIPT_CHARS = 5000
_CREDITS_CHARS = 2500
_LABEL_CHARS = 80


def take_placeholders(survey: Survey) -> None:
    for index, section in enumerate(survey.sections):
        for number, passage in enumerate(section.passages):
            text = passage.text
            is_likely = text.lstrip("*\\")[:1] in "[&" or _HOLDS_A_PLACE.search(text[-30:])
            is_line = passage.kind == "paragraph" and len(text) < 200 and "](" not in text
            if is_likely and is_line and words.PLACEHOLDER.fullmatch(survey.words(index, number)):
                survey.take(pieces.PLACEHOLDER, [(index, number)])


def take_records(survey: Survey) -> None:
    for index in range(len(survey.sections)):
        is_named = bool(words.RECORD_NAME.fullmatch(survey.name(index)))
        at_edge = survey.is_front(index) or survey.is_back(index)
        if is_named and not at_edge:
            tables = _tables(survey, index)
            is_named = any(_is_record_table(survey, index, table, False) for table in tables)
        if is_named and _is_record(survey, index, at_edge):
            survey.take_section(pieces.RECORD, index)
        elif is_named and (versions := _versions_under(survey, index)):
            places = ((at, n) for at in (index, *versions) for n in (None, *survey.free(at)))
            survey.take(pieces.RECORD, places)
        elif is_named or at_edge:
            for table in _tables(survey, index):
                name = _line_above(survey, index, table[0], words.RECORD_NAME)
                if _is_record_table(survey, index, table, is_named or bool(name)) or (
                    _is_control_box(survey, index, table)
                ):
                    survey.take_passages(pieces.RECORD, index, [*name, *table])
            _take_control_lines(survey, index)


def _is_record(survey: Survey, index: int, at_edge: bool) -> bool:
    """A lab manual's "Version control" is about Git, and "Approvals" may say who gives them."""
    free = survey.free(index)
    if not free:
        return at_edge and not survey.has_subsections(index)
    lines = [survey.words(index, number) for number in free]
    dated = [line for line in lines if _is_dated(line) or words.SIGNATURE.search(line[:200])]
    is_table = any(_is_record_table(survey, index, t, True) for t in _tables(survey, index))
    prose = sum(
        len(line)
        for line, passage in zip(lines, free.values(), strict=True)
        if is_prose(line) and not passage.kind.startswith("table") and not _is_log_entry(line)
    )
    is_log = at_edge and len(dated) >= max(len(lines) / 4, 1)
    return (is_table or is_log) and prose <= (_RECORD_PROSE if is_table or dated[1:] else 0)


def _versions_under(survey: Survey, index: int) -> list[int]:
    """Its subsections, if a version or a date heads each."""
    sections, level = survey.sections, survey.sections[index].level
    under = list(takewhile(lambda at: sections[at].level > level, range(index + 1, len(sections))))
    return under if all(_is_log_entry(sections[at].heading) for at in under) else []


def _is_control_box(survey: Survey, index: int, table: list[int]) -> bool:
    """Labels and their values, before any teaching."""
    above = (survey.words(0, number) for number in survey.free(0) if number < table[0])
    if index or len(table) > 20 or any(map(is_prose, above)):
        return False
    rows = [survey.words(index, number).split("|") for number in table]
    names = [[cell.partition(":")[0].strip() for cell in row] for row in rows]
    counts = [
        sum(bool(words.BOX_LABEL.fullmatch(name) or words.CONTROL.match(name)) for name in row)
        for row in names
    ]
    is_brief = not any(is_prose(cell) for row in rows for cell in row)
    # A header row alone may have such words.
    return is_brief and sum(counts) >= 3 and 2 * sum(map(bool, counts)) >= max(len(rows), 3)


def _is_log_entry(line: str) -> bool:
    return bool(words.DATE.match(line) or words.NUMBERED_VERSION.match(line))


def _is_dated(line: str) -> bool:
    line = line[:300]
    return bool(
        words.DATE.search(line) or words.NUMBERED_VERSION.match(line) or words.CONTROL.match(line)
    )


def _is_record_table(survey: Survey, index: int, table: list[int], is_named: bool) -> bool:
    header, *rows = (survey.words(index, number)[:300] for number in table[:40])
    signs = [
        p.search(header)
        for p in (words.VERSION, words.DATE_WORD, words.CHANGE_WORD, words.SIGNATURE)
    ]
    count = sum(map(bool, signs)) if len(header) < 150 else 0
    dated = sum(bool(words.DATE.search(row)) for row in (header, *rows))
    if count >= 3 or (is_named and (count >= 2 or signs[0] or 2 * dated > len(table[:40]))):
        return True
    cells = [cell.strip() for row in (header, *rows) for cell in row.split("|")]
    labelled = [found[0] for cell in cells if (found := words.CONTROL.match(cell))]
    labels = len(labelled) + any(words.VERSION.fullmatch(cell.strip(":.")) for cell in cells)
    is_brief = len(table) <= 20 and sum(map(is_prose, cells)) <= 1
    is_sure = is_named or dated or labels > 2 or sum(" " in cell for cell in labelled) > 1
    return is_brief and labels >= 2 and bool(is_sure)


def _take_control_lines(survey: Survey, index: int) -> None:
    """Such as "Approved by: J. Okafor" over "Review date: May 2027"."""
    run: list[int] = []
    for number, passage in (*survey.free(index).items(), (-1, None)):
        is_short = passage and passage.kind == "paragraph" and len(passage.text) < 2 * _LABEL_CHARS
        line = survey.words(index, number) if is_short else ""
        label = (
            words.CONTROL.match(line) or words.VERSION.match(line) or words.DATE_WORD.match(line)
        )
        if label and ":" in line[label.end() : label.end() + 9]:
            run.append(number)
            continue
        if run[1:] and any(words.CONTROL.match(survey.words(index, each)) for each in run):
            survey.take_passages(pieces.RECORD, index, run)
        run = []


def take_forms(survey: Survey) -> None:
    for index in range(len(survey.sections)):
        if not (survey.is_front(index) or survey.is_back(index)):
            continue
        free = survey.free(index)
        lines = [number for number in free if _is_line_to_sign(survey, index, number)]
        if not lines:
            continue
        text = survey.text(index)
        opening = next((line for line in text.splitlines() if is_prose(line)), text)
        is_pledge = words.PLEDGE.search(opening) or words.FORM_NAME.search(survey.name(index))
        # A pledge with a list under it states rules, and those are to be taught.
        has_rules = sum(passage.kind == "list_item" for passage in free.values()) > 2
        is_receipt = words.PLEDGE.search(opening) and words.FORM_NAME.search(survey.name(index))
        room = _RECEIPT_CHARS if is_receipt else 0 if has_rules else _FORM_CHARS
        if is_pledge and len(text) <= room:
            survey.take_section(pieces.FORM, index)
            continue
        form = set(lines)
        for table in _tables(survey, index):
            if not form.isdisjoint(table):
                is_form = not any(is_prose(survey.words(index, number)) for number in table)
                form = form.union(table) if is_form else form.difference(table)
        for step, edge in ((-1, min(lines)), (1, max(lines))):
            while (edge := edge + step) in free and _is_form_line(survey, index, edge):
                form.add(edge)
        survey.take_passages(pieces.FORM, index, sorted(form))


def _is_line_to_sign(survey: Survey, index: int, number: int) -> bool:
    passages = survey.sections[index].passages
    passage = passages[number]
    if len(passage.text) > 600 or passage.kind not in ("paragraph", "table_header", "table_row"):
        return False
    if not words.SIGNATURE.search(passage.text.replace("_", " ")):
        return False
    line = survey.words(index, number).strip(" .…_")
    if len(re.sub(r"[\W_]{2,}", " ", line)) > _LABEL_CHARS:
        return False
    is_labels = words.FORM_FIELD.search(line) and not passage.text.endswith(".")
    is_bare = words.SIGNATURE.fullmatch(line.strip(" :")) and (
        line.endswith(":") or (number and _BLANK.search(passages[number - 1].text))
    )
    return bool(_BLANK.search(passage.text) or is_bare or (is_labels and len(line.split()) <= 10))


def _is_form_line(survey: Survey, index: int, number: int) -> bool:
    passage, line = survey.sections[index].passages[number], survey.words(index, number)
    if passage.kind != "paragraph":
        return False
    is_field = len(line) < 40 and words.FORM_FIELD.search(line) and not line.endswith(".")
    is_blank = _BLANK.search(passage.text) and sum(map(str.isalpha, line)) < 40
    return bool(is_field or is_blank or (len(line) < 400 and words.PLEDGE.match(line)))


def take_credits(survey: Survey) -> None:
    count = len(survey.sections)
    for index in range(count):
        if not (survey.is_front(index) or survey.is_back(index)):
            continue
        name = survey.name(index)
        is_outer = index < 3 or index >= count - 3
        if not (is_outer or words.CREDITS_NAME.fullmatch(name)):
            continue
        free = survey.free(index)
        if not free or sum(len(passage.text) for passage in free.values()) > 2 * _CREDITS_CHARS:
            continue
        text = survey.text(index)
        has_notice = words.NOTICE.search(text) or (
            words.OPEN_LICENCE.search(text) and re.search(r"\d{4}|\d\.0", text)
        )
        is_rights = is_outer and words.RIGHTS_NAME.search(name) and has_notice and len(name) < 40
        is_last_slide = survey.document.kind == "slides" and index == count - 1
        is_last_word = is_last_slide and len(words.NOTICE.findall(text)) > bool(name)
        is_names = not any(is_prose(line) or re.search(r"\d", line) for line in text.splitlines())
        is_thanks = (words.CREDITS_NAME.fullmatch(name) and not _instructs(text)) or (
            words.MAY_NAME_CREDITS.fullmatch(name) and is_outer and (has_notice or is_names)
        )
        is_whole = is_thanks or is_rights or is_last_word
        if is_whole and len(text) <= _CREDITS_CHARS and not _is_the_subject(survey, name):
            survey.take_section(pieces.CREDITS, index)
        elif index in (0, count - 1) and survey.document.kind != "slides":
            notices = [
                n
                for n, p in free.items()
                if p.kind == "paragraph" and _is_notice(survey.words(index, n))
            ]
            above = _address_above(survey, index, notices[-1]) if index and notices else []
            survey.take_passages(pieces.CREDITS, index, sorted({*notices, *above}))


def _address_above(survey: Survey, index: int, notice: int) -> list[int]:
    """The publisher's, on a back cover."""
    free = survey.free(index)

    def is_a_line(number: int) -> bool:
        text = survey.words(index, number) if number in free else "."
        return (
            len(text) < _LABEL_CHARS and text[-1:] not in ".:" and free[number].kind == "paragraph"
        )

    above = list(takewhile(is_a_line, range(notice - 1, max(notice - 8, -1), -1)))
    return above if any(words.ADDRESS.search(survey.words(index, n)) for n in above) else []


def _is_notice(line: str) -> bool:
    found = words.NOTICE.search(line)
    return bool(found and len(line) < 600 and (found.start() < 3 or len(line) < 100))


def _instructs(text: str) -> bool:
    """Under "Acknowledgements", a lab manual may say whom its members must thank."""
    return bool(re.search(r"\b(?:must|should|always|required|need to)\b", text, re.IGNORECASE))


def _is_the_subject(survey: Survey, name: str) -> bool:
    """Of a course on copyright or on licences."""
    if not words.RIGHTS_NAME.search(name):
        return False
    return sum(bool(words.RIGHTS_NAME.search(each.heading)) for each in survey.sections) > 2


def _tables(survey: Survey, index: int) -> Iterator[list[int]]:
    table: list[int] = []
    for number, passage in survey.free(index).items():
        if table and passage.kind != "table_row":
            yield table
            table = []
        if passage.kind == "table_header" or (table and passage.kind == "table_row"):
            table.append(number)
    if table:
        yield table


def _line_above(survey: Survey, index: int, number: int, name: re.Pattern[str]) -> list[int]:
    is_name = number and name.fullmatch(survey.words(index, number - 1).strip(" :"))
    return [number - 1] if is_name else []

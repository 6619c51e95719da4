"""Documents to make outlines of, and what must hold of any outline."""

import random
from collections import defaultdict
from functools import cache

from teachers_aid.chat import Attachment
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.reading.builder import DocumentBuilder

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]


def markdown(text, name="handbook.md"):
    return AttachmentPipeline().read(Attachment.from_bytes(text.encode(), name))


@cache
def sentence(seed):
    choose = random.Random(seed).choices
    return " ".join("".join(choose(SYLLABLES, k=3)) for _ in range(8)).capitalize() + "."


def prose(seed, characters=400):
    """A paragraph of made-up words that no other seed shares."""
    return " ".join(sentence(f"{seed}/{n}") for n in range(max(characters // 57, 1)))


def paragraphs(seed, count):
    return "\n\n".join(prose(f"{seed}:{n}") for n in range(count))


def sections(*headings):
    """Markdown with a paragraph under each heading; (heading, text) gives the text instead."""
    pairs = (h if isinstance(h, tuple) else (h, prose(h.lstrip("# "))) for h in headings)
    return "\n\n".join(f"{heading}\n\n{text}" for heading, text in pairs)


def deck(*slides, name="talk.pptx"):
    builder = DocumentBuilder(name, "slides")
    for number, (title, *bullets) in enumerate(slides, start=1):
        builder.move_to(slide=number)
        builder.heading(title, 2)
        for bullet in bullets:
            builder.add(f"- {bullet}", "list_item")
    return builder.build()


def shape(outline):
    return {module.title: [lesson.title for lesson in module.lessons] for module in outline.modules}


def key_of(outline, title):
    [key] = [lesson.key for lesson in outline.all_lessons if lesson.title == title]
    return key


def touched(revision):
    return {change.key: change.status for change in revision.changes if not change.is_empty}


def assert_sound(outline):
    """Each passage is in one lesson, whole; keys are unique, and so are a module's titles."""
    spans = defaultdict(list)
    skipped = {(item.source, item.text) for item in outline.skipped() if "left" not in item.reason}
    for lesson in outline.all_lessons:
        assert lesson.title
        assert lesson.parts
        for part in lesson.parts:
            if not part.is_heading:
                spans[part[:3]].append(part.span)
    for document in outline.documents:
        for number, section in enumerate(document.sections):
            for index, passage in enumerate(section.passages):
                found = spans[document.name, number, index]
                if not found:
                    assert (document.name, passage.text) in skipped
                    continue
                found = sorted(span or (0, len(passage.text)) for span in found)
                assert "".join(passage.text[start:end] for start, end in found) == passage.text
    keys = [item.key for item in (*outline.all_modules, *outline.all_lessons)]
    assert len(keys) == len(set(keys))
    for module in outline.modules:
        titles = [lesson.title.casefold() for lesson in module.lessons]
        assert len(titles) == len(set(titles))


def assert_no_heading_is_lost(outline):
    shown = [outline.title, *(item.text for item in outline.skipped())]
    shown += [item.title for item in (*outline.modules, *outline.lessons)]
    text = "\n".join(shown + [outline.body(lesson) for lesson in outline.lessons])
    for structure in outline.sources.structures.values():
        volumes = [
            above
            for module in outline.modules
            for heading in module.headings
            if heading.source == structure.document.name
            for above in structure.ancestors(heading.section)
        ]
        for index in range(len(structure.sections)):
            if structure.is_named(index) and index not in volumes:
                assert structure.name(index) in text

"""From what a paper says of a question's key to its answers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from teachers_aid.reading.questions.collector import Answer, Collector, unsupported
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.reading.questions.keys import by_text
from teachers_aid.reading.questions.papers import grammar
from teachers_aid.reading.questions.papers.grammar import BULLETS, ROMAN, narrow
from teachers_aid.reading.questions.papers.items import Item
from teachers_aid.reading.questions.papers.lines import joined
from teachers_aid.reading.questions.sample import MAX_SHORT_ANSWER_WORDS
from teachers_aid.reading.questions.truths import Truths
from teachers_aid.reading.questions.vocabulary import TRUTHS, count_words, declared_type
from teachers_aid.translation import gettext, gettext_noop

_KINDS = {
    **dict.fromkeys(("E", "ES"), gettext_noop("essay")),
    **dict.fromkeys(("MB", "FMB"), gettext_noop("several blanks")),
    **dict.fromkeys(("OR", "ORD"), gettext_noop("ordering")),
    "MD": gettext_noop("several menus"),
    "MT": gettext_noop("matching"),
    "CT": gettext_noop("categories"),
    "HS": gettext_noop("hot spot"),
    "TX": gettext_noop("description"),
    "NU": gettext_noop("numerical"),
    "JUM": gettext_noop("jumbled sentence"),
}
_ONE = r"[(\[]?(?:(?i:i[iv]|iii|vi)|[^\W\d_]|\d\d?|[①-⑩])(?!\w|['’]\w)[)\]]?"
_LABELS = re.compile(
    r"(?i:option |choice |letter |letra |opción |la )?"
    rf"({_ONE}(?:(?:\.? ?[,;/&+、] ?(?:and )?| (?:and|und|et|y|e|en|и) ){_ONE})*)"
)
_NEXT_LABEL = re.compile(rf"[\s.,;&+]*(?:and )?({_ONE})[.:]?\s*")
_FIELDS = re.compile(r"\s+(?:PTS|DIF|REF|OBJ|TOP|NAT|MSC):.*")
_TRUTH_IN_PROMPT = re.compile(r"^[(\[](\w+)[)\]]\s+|\s+[(\[](\w+)[)\]]$")
_KEY_IN_GAP = re.compile(r"(?<=[(（])\s*([A-J]{1,6})\s*(?=[)）][。.?？:：]?$|）)")
_OFFERS_TRUTHS = re.compile(r"\b(?:[TV] ?/ ?F|(?i:true ?(?:/|or) ?false))\b")
_SEVERAL = re.compile(r"(?i)\ball that apply")


def take_keys_from_prompts(items: Sequence[Item]) -> None:
    """As in "The capital is ( B )." and "Water is wet. [True]", where most questions do so."""
    for pattern, has_options in ((_KEY_IN_GAP, True), (_TRUTH_IN_PROMPT, False)):
        group = [i for i in items if bool(i.options) == has_options and i.prompt and not i.has_key]
        found = [(item, m) for item in group if (m := pattern.search(item.prompt[-1].text))]
        if has_options and 2 * len(found) <= len(group):
            continue
        for item, match in found:
            key, line = match[match.lastindex or 0], item.prompt[-1]
            if has_options or key.lower() in TRUTHS:
                item.keys.append(key)
                line.text, line.looks = pattern.sub(" " * has_options, line.text, 1), ()


def without_echoes(items: Sequence[Item]) -> list[Item]:
    """A paper's answers may repeat each question, whole, without options or by number alone."""
    kept: list[Item] = []
    keyless: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        prompt, options = joined(item.prompt), [option.text for option in item.options]
        earlier = keyless[item.number] if item.number and item.has_key else []
        first = earlier[0] if earlier else None
        if (
            first
            and (prompt == joined(first.prompt) or not (prompt or options or earlier[1:]))
            and options in ([], [option.text for option in first.options])
        ):
            earlier.pop(0)
            first.keys, first.options = item.keys, item.options or first.options
            first.explanation, first.after = item.explanation, item.after
            first.explained_from = item.explained_from
            first.key_lines += [item.first, *item.key_lines, *item.lines()]
            first.is_listed = True
            continue
        kept.append(item)
        if not item.has_key:
            keyless[item.number].append(item)
    return kept


def is_short(key: str) -> bool:
    return count_words(key.partition(" | ")[0]) <= MAX_SHORT_ANSWER_WORDS


def names_an_option(item: Item) -> bool:
    try:
        return any(_read_key(key, item)[0] for key in item.keys)
    except UnreadableRow:
        return False


class AnswerReader:
    def __init__(self, items: Sequence[Item], collector: Collector) -> None:
        self._collector = collector
        self._truths = Truths(item.keys[0] for item in items if item.keys and not item.options)
        keys = [item.keys[0] for item in items if item.keys and item.options]
        self._spells_keys = 2 * sum(len(key) > 3 and not _LABELS.match(key) for key in keys) > len(
            keys
        )

    def read(self, item: Item) -> None:
        self._collector.prompt = joined([*item.prompt, *item.pictures])
        declared = "short_answer" if item.type in ("F", "S") else declared_type(item.type)
        if item.type in _KINDS or declared == "unsupported":
            raise unsupported(gettext(_KINDS[item.type]) if item.type in _KINDS else item.type)
        if item.fault:
            raise UnreadableRow(item.fault)
        if not item.options:
            self._typed(item, declared == "true_false")
        elif declared == "short_answer":
            answers = [Answer(option.text, True) for option in item.options]
            self._collector.add("short_answer", answers, joined(item.explanation))
        else:
            self._chosen(item, declared == "multiple_select")

    def _chosen(self, item: Item, several: bool) -> None:
        places = [option.label.index for option in item.options]
        if item.options[0].label.alphabet != BULLETS and places != list(range(len(places))):
            raise UnreadableRow(gettext("has options whose labels skip one"))
        found, notes = {item.ticked} - {frozenset()}, []
        item.keys[:1] = [_with_further_lines(key, item) for key in item.keys[:1]]
        read = [_read_key(key, item, self._spells_keys) for key in item.keys]
        for keys, note in read:
            found |= {keys} if keys else set()
            notes += [note] if note else []
        if len(found) > 1:
            raise UnreadableRow(gettext("has two keys that disagree"))
        # Beside a mark, "Answer:" may start an explanation. A word or two is a key.
        for key, (keys, _) in zip(item.keys, read, strict=True):
            if not keys and (not found or count_words(key) < 3):
                raise UnreadableRow(
                    gettext('has the key "%(key)s", which matches none of its options')
                    % {"key": key[:60]}
                )
        keys = found.pop() if found else frozenset()
        answers = [
            Answer(option.text, place in keys, joined(option.feedback))
            for place, option in enumerate(item.options)
        ]
        several = several or len(keys) > 1 or bool(_SEVERAL.search(self._collector.prompt))
        explanation = "\n".join(filter(None, [*notes, joined(item.explanation)]))
        self._collector.add(
            "multiple_select" if several else "multiple_choice", answers, explanation
        )

    def _typed(self, item: Item, is_true_or_false: bool) -> None:
        if not item.keys:
            raise UnreadableRow(gettext("has neither options nor an answer"))
        key, explanation = _FIELDS.sub("", item.keys[0]), joined(item.explanation)
        word, *why = re.split(r"[.,:;]\s+|\s+[-–—]\s+", key, maxsplit=1)
        prompt = self._collector.prompt
        declared = is_true_or_false or bool(_OFFERS_TRUTHS.search(prompt))
        declared |= word in ("T", "F") and prompt.endswith(".") and not item.asks
        truth = self._truths.read(prompt, word.rstrip("."), declared=declared)
        if truth is not None:
            answers = [Answer("True", truth), Answer("False", not truth)]
            self._collector.add("true_false", answers, "\n".join([*why, explanation]).strip())
            return
        if re.fullmatch(r"\(?[A-Ja-j][.)]?", key):
            raise UnreadableRow(gettext('has the key "%(key)s" but no options') % {"key": key})
        if item.has_labels and (grammar.label_of_option(key) or re.fullmatch("[ivx]+", key)):
            raise UnreadableRow(gettext("has parts or options that could not be told apart"))
        if not is_short(key) and (key.endswith(".") or not item.is_listed):
            raise UnreadableRow(
                gettext("has a model answer that no learner could type word for word")
            )
        accepted = dict.fromkeys([*key.split(" | "), *filter(is_short, item.keys[1:])])
        notes = [*(text for text in item.keys[1:] if not is_short(text)), explanation]
        answers = [Answer(text, True) for text in accepted]
        self._collector.add("short_answer", answers, "\n".join(notes).strip())


def _read_key(key: str, item: Item, may_spell: bool = False) -> tuple[frozenset[int], str]:
    """The options that it names, and whatever else it says."""
    key = _FIELDS.sub("", key)
    texts = {place: option.text for place, option in enumerate(item.options)}
    alphabet, typed = item.options[0].label.alphabet, narrow(key)
    spelled = by_text(key, texts)
    if not spelled and len(several := _labels_with_texts(key, item)) > 1:
        return several, ""
    found = _LABELS.match(typed)
    if re.fullmatch(r"[A-J]{2,6}|[A-J](?: [A-J])+", typed) and not spelled and alphabet != ROMAN:
        return _places(typed.replace(" ", ""), alphabet, len(texts)), ""
    places = (
        _places(re.findall(_ONE, _words_out(found[1])), alphabet, len(texts))
        if found
        else frozenset()
    )
    if not found or not places:
        return spelled, "" if spelled else key
    rest = re.sub(r"^ is (?:the )?correct(?: answer)?\b", "", key[found.end() :])
    said = rest.lstrip(" .):,;-–—。）\t")
    if not said:
        # Among "A. an" and "B. a", the key "a" may well be a word.
        may_spell |= key in texts.values() and key not in item.options[min(places)].head.text
        if spelled and spelled != places and (may_spell or alphabet in (BULLETS, grammar.DIGITS)):
            raise UnreadableRow(
                gettext('has the key "%(key)s", which could be a label or an option\'s text')
                % {"key": key}
            )
        return places, ""
    if spelled:
        return spelled, ""
    if _labels_with_texts(said, item) - places:  # "A - C" may be two options, or three.
        return frozenset(), key
    if named := by_text(said, texts) or by_text(said.strip("()"), texts):
        if named != places:
            raise UnreadableRow(
                gettext('has the key "%(key)s", whose label and text disagree') % {"key": key[:60]}
            )
        return places, ""
    own = texts[min(places)].rstrip(".")
    if len(places) == 1 and re.match(rf"{re.escape(own)}(?:[.,:;]| [-–—(])", said):
        return places, said[len(own) :].lstrip(" .,:;-–—")
    is_apart = found[0][-1] in ")]" or re.match(r"[.:,;。]| +[-–—(]| because\b|\t", narrow(rest))
    return (
        (places, said)
        if is_apart and not re.match(r"[.,]\d| ?\. [a-z]", rest)
        else (frozenset(), key)
    )


def _labels_with_texts(key: str, item: Item) -> frozenset[int]:
    """The options of a key that holds only their labels, each with or without its text."""
    places: set[int] = set()
    alphabet, at = item.options[0].label.alphabet, 0
    while alphabet not in (BULLETS, grammar.DIGITS) and (found := _NEXT_LABEL.match(key, at)):
        if not (own := _places([found[1]], alphabet, len(item.options))):
            break
        text, at = item.options[min(own)].text, found.end()
        at += len(text) * key.startswith(text, at)
        places |= own
    return frozenset(() if key[at:].strip(". ") else places)


def _with_further_lines(key: str, item: Item) -> str:
    """Several keys may stand on a line each."""
    below = (line.text for line in (item.explanation or item.after)[: item.explained_from])
    further = list(takewhile(lambda text: _labels_with_texts(text, item), below))
    whole = ", ".join([key, *further])
    # All of them would be the options over again.
    if not further or not 1 < len(_labels_with_texts(whole, item)) < len(item.options):
        return key
    del item.explanation[: len(further)]
    return whole


def _words_out(labels: str) -> str:
    return re.sub(r"(?<![,;]) (?:and|und|et|y|e|en|и) (?!and )| and ", ",", labels)


def _places(labels: Sequence[str], alphabet: str, count: int) -> frozenset[int]:
    """Empty unless all are labels of these options."""
    found = [grammar.place_of(label.strip("()[]"), alphabet) for label in labels]
    if len(set(found)) < len(found):
        return frozenset()
    # A key to ① is typed as 1.
    fitting = (alphabet, grammar.DIGITS) if alphabet == grammar.CIRCLED else (alphabet,)
    if all(p and p[1] < count and (p[0] in fitting or alphabet == BULLETS) for p in found):
        return frozenset(place[1] for place in found if place)
    return frozenset()

"""Finding the words of the source that a question rests on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from teachers_aid.quality.options import is_catch_all, truth_of
from teachers_aid.quality.quotes import QuoteIndex, Support
from teachers_aid.reading.document import Passage
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import rarity
from teachers_aid.text.sentences import sentence_spans
from teachers_aid.text.words import as_list, findable_terms, has_digit, language_of, terms, words

Terms = frozenset[str]

# Words of the quiz, not of its subject.
_QUIZ_TERMS = frozenset(
    terms(
        "following true false correct statement best describes select apply choose answer option "
        "question section passage text lesson document handbook says states mentioned example "
        "soon quickly long often happens purpose reason main called mean kind type term"
    )
)
_MAX_SENTENCES = 3
_KEY_SHARE = 0.6
_PARAPHRASED_KEY_SHARE = 0.45
_QUOTED_KEY_TERMS = 6
_PROMPT_SHARE = 0.45
_STATEMENT_SHARE = 0.6
_QUOTE_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class _Span:
    """One sentence of a passage, or a few in a row."""

    start: int
    end: int
    terms: Terms
    pairs: frozenset[tuple[str, str]]

    def __add__(self, later: _Span) -> _Span:
        return _Span(self.start, later.end, self.terms | later.terms, self.pairs | later.pairs)


@dataclass(frozen=True, slots=True)
class _Place:
    passage: Passage
    sentences: tuple[_Span, ...]
    # What a reader has in mind here: the headings, a table's header, the lead-in of a list.
    context: Terms

    def support(self, span: _Span) -> Support:
        return Support(self.passage, self.passage.text[span.start : span.end])

    def spans(self, wanted: Terms) -> Iterator[tuple[_Span, int, Terms]]:
        """Each run of sentences with a wanted term at both ends, its size and its setting."""
        for first, span in enumerate(self.sentences):
            if span.terms.isdisjoint(wanted):
                continue
            near = self.sentences[max(first - 2, 0) : first + _MAX_SENTENCES]
            setting = self.context.union(*(sentence.terms for sentence in near))
            yield span, 1, setting
            for size, sentence in enumerate(self.sentences[first + 1 : first + _MAX_SENTENCES], 2):
                span += sentence
                if not sentence.terms.isdisjoint(wanted):
                    yield span, size, setting


def find_support(
    passages: Iterable[Passage], prompt: str, correct: str | Sequence[str], hint: str = ""
) -> Support | None:
    """The sentences that hold both the answer and what was asked, or None if there are none.

    This matches words and does not judge truth. The hint only chooses among places that qualify.
    """
    question = _Question(list(passages), prompt, as_list(correct), hint)
    best: list[tuple[float, Support]] = []
    for key in question.keys:
        found = max(question.supports(key), key=lambda scored: scored[0], default=None)
        if found is None:
            return None
        best.append(found)
    return max(best, key=lambda scored: scored[0])[1] if best else None


class _Question:
    def __init__(self, passages: list[Passage], prompt: str, keys: list[str], hint: str) -> None:
        self.language = language = language_of(passage.text for passage in passages)
        self.places = places = list(_places(passages, language))
        self.keys = keys
        self.asked = frozenset(terms(prompt, language)) - _QUIZ_TERMS
        self.answered = frozenset(term for key in keys for term in _key_terms(key, language))
        self.hint = frozenset(terms(plain(hint), language))
        wanted = self.asked | self.answered | self.hint
        sentences = [sentence for place in places for sentence in place.sentences]
        holders = Counter(term for sentence in sentences for term in sentence.terms & wanted)
        # The constant keeps weights sane in a source of a few sentences. A word that the source
        # lacks weighs as much as its rarest, and no more: it may be the question's own phrasing.
        self.weights = {
            term: 1 + rarity(max(holders[term], 1), max(len(sentences), 1)) for term in wanted
        }

    def share(self, wanted: Terms, present: Terms) -> float:
        total = sum(self.weights[term] for term in sorted(wanted))
        return sum(self.weights[term] for term in sorted(wanted & present)) / total if total else 0

    def supports(self, key: str) -> Iterator[tuple[float, Support]]:
        own = _key_terms(key, self.language)
        answer = own - self.asked or own
        for place in self.places:
            for span, size, setting in place.spans(answer | self.asked):
                if answer:
                    qualifies = self._answers(answer, span, place.context, setting)
                else:
                    qualifies = self._states(span, setting, exactly=truth_of(key) is True)
                if qualifies:
                    yield self._score(span, size, place.context, setting), place.support(span)

    def _answers(self, answer: Terms, span: _Span, context: Terms, setting: Terms) -> bool:
        asked = self.asked - answer
        # A heading can be the answer, as in a glossary, if the sentence is what was asked.
        if answer.isdisjoint(span.terms):
            return answer <= context and self.share(asked, span.terms) >= _STATEMENT_SHARE
        if not _numbers(answer) <= span.terms | context:
            return False
        held, repeated = self.share(answer, span.terms | context), len(answer & span.terms)
        if held < _KEY_SHARE:  # A paraphrase, if the sentence is plainly the one asked about.
            is_asked = self.share(asked, span.terms) >= _STATEMENT_SHARE
            return is_asked and repeated >= 2 and held >= _PARAPHRASED_KEY_SHARE
        # The more of the source's words an answer repeats, the less it is there by chance.
        if not asked or (answer <= span.terms and repeated >= _QUOTED_KEY_TERMS):
            return True
        evidence = min(repeated - 1, 2) * held
        return self.share(asked, setting) >= _PROMPT_SHARE * (1 - evidence / 4)

    def _states(self, span: _Span, setting: Terms, *, exactly: bool) -> bool:
        """A false statement rests on the sentence that it alters, so its numbers may differ."""
        claim = self.asked if exactly else self.asked - _numbers(self.asked)
        if not _numbers(claim) <= setting or len(claim & span.terms) < min(len(claim), 2):
            return False
        return self.share(claim, setting) >= (_STATEMENT_SHARE if exactly else _PROMPT_SHARE)

    def _score(self, span: _Span, size: int, context: Terms, setting: Terms) -> float:
        return (
            self.share(self.answered, span.terms)
            + self.share(self.asked, span.terms | context)
            + self.share(self.asked, setting) / 2
            + self.share(self.hint, span.terms) / 8
            - size / 7
        )


def find_quote(passages: Iterable[Passage], hint: str) -> Support | None:
    """The sentences that a quote means, despite changed case, markup or a few words."""
    passages = list(passages)
    if exact := QuoteIndex(passages).find(hint):
        return max(exact, key=lambda support: len(support.quote))
    language = language_of(passage.text for passage in passages)
    quoted = _span(hint, 0, len(hint), language)
    best: tuple[int, int, Support] | None = None
    for place in _places(passages, language):
        span = _closest_span(place.sentences, quoted)
        if span and _is_quoted(span, quoted):
            rank = (_overlap(span, quoted), span.start - span.end)
            if best is None or rank > best[:2]:
                best = (*rank, place.support(span))
    return best[2] if best else None


def _overlap(span: _Span, quoted: _Span) -> int:
    return len(span.terms & quoted.terms) + len(span.pairs & quoted.pairs)


def _closest_span(sentences: Sequence[_Span], quoted: _Span) -> _Span | None:
    if not sentences:
        return None
    best = max(range(len(sentences)), key=lambda number: _overlap(sentences[number], quoted))
    span = sentences[best]

    def continues(sentence: _Span) -> bool:
        fresh = (sentence.pairs & quoted.pairs) - span.pairs
        return len(fresh) >= max(min(len(sentence.pairs), 2), 1)

    for sentence in sentences[best + 1 :]:
        if not continues(sentence):
            break
        span += sentence
    for sentence in reversed(sentences[:best]):
        if not continues(sentence):
            break
        span = sentence + span
    return span


def _is_quoted(span: _Span, quoted: _Span) -> bool:
    shared_terms, shared_pairs = len(span.terms & quoted.terms), len(span.pairs & quoted.pairs)
    if not shared_terms:
        return False
    # A quote can run on over several passages, of which this is one.
    if shared_pairs >= max(0.9 * len(span.pairs), 5):
        return True
    return (
        shared_terms >= _QUOTE_SHARE * len(quoted.terms) and shared_pairs >= len(quoted.pairs) / 4
    )


def _key_terms(key: str, language: str) -> Terms:
    """Empty for "True" or "None of these", which leave the prompt to be found alone."""
    return frozenset(() if is_catch_all(key) or truth_of(key) is not None else terms(key, language))


def _numbers(found: Terms) -> Terms:
    return frozenset(filter(has_digit, found))


def _places(passages: Iterable[Passage], language: str) -> Iterator[_Place]:
    lead_in: Terms = frozenset()
    headings = None
    for passage in passages:
        if passage.location.headings != headings:
            headings, lead_in = passage.location.headings, frozenset()
            titled = frozenset(terms(" ".join(headings[-2:]), language))
        sentences = _sentences(
            passage.text, passage.kind in ("table_row", "table_header"), language
        )
        if passage.kind in ("list_item", "table_row"):
            yield _Place(passage, sentences, titled | lead_in)
        else:
            yield _Place(passage, sentences, titled)
            lead_in = sentences[-1].terms if sentences else frozenset()


# Every question of a lesson searches the same passages.
@lru_cache(maxsize=4096)
def _sentences(text: str, is_row: bool, language: str) -> tuple[_Span, ...]:
    spans = [(0, len(text))] if is_row else sentence_spans(text)
    return tuple(_span(text, start, end, language) for start, end in spans)


def _span(text: str, start: int, end: int, language: str) -> _Span:
    seen = plain(text[start:end])
    return _Span(
        start, end, frozenset(findable_terms(seen, language)), frozenset(pairwise(words(seen)))
    )

"""The second reading, as a small model can do it: one short passage, and one letter in reply."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase

from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import BlindQuestion, QuestionRead, QuestionsRead, ReadQuestions
from teachers_aid.drivers.local.runtime import Session
from teachers_aid.text.markdown import plain
from teachers_aid.text.search import WordIndex
from teachers_aid.text.sentences import sentence_spans

# Time grows with the text, and accuracy falls.
_PASSAGE_CHARS = 1_000
_ONE_KEY = ("multiple_choice", "true_false")


def read_questions(session: Session, task: ReadQuestions) -> QuestionsRead:
    passages = _passages(task.text)
    index = WordIndex((number, _joined(each)) for number, each in enumerate(passages))
    return QuestionsRead(tuple(_read(session, each, passages, index) for each in task.questions))


def choose(session: Session, text: str, question: str, options: Sequence[str]) -> int:
    """The option that the model takes the text to support."""
    letters = ascii_uppercase[: len(options)]
    listed = "\n".join(
        f"{letter}) {option}" for letter, option in zip(letters, options, strict=True)
    )
    asked = untrusted(f"{text}\n\nQuestion: {question}\n{listed}", "quiz")
    prompt = session.chat_prompt([("user", f"{asked}\nAnswer from the text, with a letter.")])
    letter = session.complete(f"{prompt}Answer:", grammar=f" [{letters}]", max_tokens=1).text
    return letters.index(letter.strip() or letters[-1])


def _read(
    session: Session, question: BlindQuestion, passages: list[list[str]], index: WordIndex[int]
) -> QuestionRead | None:
    if question.type not in _ONE_KEY or not 1 < len(question.options) <= len(ascii_uppercase):
        return None
    found = _best(index, " ".join([question.prompt, *question.options]))
    if found is None:
        return None
    sentences = passages[found]
    chosen = choose(session, _joined(sentences), question.prompt, question.options)
    said = f"{question.prompt} {question.options[chosen]}"
    quoted = _best(WordIndex(enumerate(map(plain, sentences))), said)
    return QuestionRead((chosen,), quote=sentences[quoted or 0])


def _best(index: WordIndex[int], query: str) -> int | None:
    return next(iter(index.best(query)), None)


def _passages(markdown: str) -> list[list[str]]:
    """Runs of sentences. A paragraph stays whole if it fits, and short ones share a run."""
    passages: list[list[str]] = [[]]
    size = 0
    for block in markdown.split("\n\n"):
        is_row_wise = block.lstrip().startswith("|")
        spans = () if is_row_wise else sentence_spans(block)
        sentences = block.splitlines() if is_row_wise else [block[a:b] for a, b in spans]
        if size and (size + len(block) > _PASSAGE_CHARS or block.startswith("#")):
            passages.append([])
            size = 0
        for sentence in sentences:
            if size + len(sentence) > 1.5 * _PASSAGE_CHARS and size:
                # A table's header, or the sentence before, goes along.
                passages.append([sentences[0] if is_row_wise else passages[-1][-1]])
                size = len(passages[-1][0])
            passages[-1].append(sentence[: 2 * _PASSAGE_CHARS])
            size += len(sentence)
    return [each for each in passages if each]


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(map(plain, sentences))

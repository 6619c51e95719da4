"""Works out which section of a new version is which section of the old one."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from itertools import pairwise

from teachers_aid.outline.structure import Structure
from teachers_aid.outline.text import passage_fingerprint

_ALIKE = 0.5
_RELATED = 0.2
# A pair of words that more sections than this share tells nothing, and costs quadratic time.
_MAX_SHARERS = 20


class _Version:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.free = dict.fromkeys(range(len(structure.sections)))
        top = structure.title_section
        # The title is a heading in one format and none in another, so it is no part of a path.
        self.headings = ["" if i == top else structure.heading_fingerprint(i) for i in self.free]
        self.paths = [
            tuple(self.headings[i] for i in (index, *structure.ancestors(index)) if i != top)
            if section.heading
            else ()
            for index, section in enumerate(structure.sections)
        ]
        self.contents = [
            " ".join(filter(None, map(passage_fingerprint, structure.text(index).values())))
            for index in self.free
        ]

    def word_pairs(self, index: int) -> set[tuple[str, str]]:
        return set(pairwise(self.contents[index].split()))


def pair_sections(old: Structure, new: Structure) -> dict[int, int]:
    """Old section to new section. The surest evidence goes first, as headings repeat."""
    pairing = _Pairing(_Version(old), _Version(new))
    pairing.by(lambda version, i: (version.paths[i], version.contents[i]))
    likenesses = pairing.likenesses()
    pairing.by_likeness(likenesses, _ALIKE, lambda version, i: version.paths[i])
    pairing.by(
        lambda version, i: version.contents[i] and (version.headings[i], version.contents[i])
    )
    pairing.by(lambda version, i: version.contents[i])
    pairing.by_likeness(likenesses, _RELATED, lambda version, i: version.paths[i])
    pairing.by_likeness(likenesses, _RELATED, lambda version, i: version.headings[i])
    pairing.by(lambda version, i: (version.paths[i],))
    pairing.by_likeness(likenesses, _ALIKE, lambda version, i: True)
    pairing.by_children()
    pairing.by_parent()
    return pairing.pairs


_Key = Callable[[_Version, int], Hashable]


class _Pairing:
    def __init__(self, old: _Version, new: _Version) -> None:
        self.old, self.new = old, new
        self.pairs: dict[int, int] = {}

    def by(self, key: _Key) -> None:
        """Pair, in order, the sections whose keys are equal and not empty."""
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in self.new.free:
            waiting[key(self.new, index)].append(index)
        for index in list(self.old.free):
            if (value := key(self.old, index)) and waiting[value]:
                self._pair(index, waiting[value].popleft())

    def likenesses(self) -> list[tuple[float, int, int]]:
        """The share of word pairs that an old and a new section have in common, highest first."""
        holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        sizes = {}
        for index in self.new.free:
            sizes[index] = len(word_pairs := self.new.word_pairs(index))
            for word_pair in word_pairs:
                holders[word_pair].append(index)
        found = []
        for index in self.old.free:
            word_pairs = self.old.word_pairs(index)
            groups = (holders.get(word_pair, ()) for word_pair in word_pairs)
            shared = Counter(j for group in groups if len(group) <= _MAX_SHARERS for j in group)
            found += [(2 * n / (len(word_pairs) + sizes[j]), index, j) for j, n in shared.items()]
        return sorted((item for item in found if item[0] >= _RELATED), key=lambda x: (-x[0], x))

    def by_likeness(
        self, likenesses: list[tuple[float, int, int]], least: float, key: _Key
    ) -> None:
        for likeness, old, new in likenesses:
            if likeness >= least and key(self.old, old) == key(self.new, new):
                self._pair(old, new)

    def by_children(self) -> None:
        """A renamed chapter with little text of its own is known by what it holds."""
        for index in reversed(list(self.old.free)):
            children = self.old.structure.children[index]
            parents = self.new.structure.parents
            votes = Counter(parents[self.pairs[c]] for c in children if c in self.pairs)
            for parent, count in votes.most_common(1):
                if parent is not None and 2 * count >= len(children):
                    self._pair(index, parent)

    def by_parent(self) -> None:
        """A rewritten section of a renamed chapter is known by its heading there."""

        def key(version: _Version, index: int) -> Hashable:
            parent = version.structure.parents[index]
            if parent is not None and version is self.old:
                parent = self.pairs.get(parent)
            return parent is not None and (parent, version.headings[index])

        self.by(key)

    def _pair(self, old: int, new: int) -> None:
        if old in self.old.free and new in self.new.free:
            self.pairs[old] = new
            del self.old.free[old], self.new.free[new]

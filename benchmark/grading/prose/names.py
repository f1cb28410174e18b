"""Finds names in a text: of things, people and places."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from benchmark.grading.values import folded

_WORD = regex.compile(r"(?P<word>[\p{L}\p{M}]+|\d+)(?:['’]s\b)?")
_SHORTEST_PART = 3
_SHORT_FORMS = {"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "dr": "drive", "sq": "square"}
_NOT_A_NAME = regex.compile(
    r"mr|mrs|ms|miss|dr|prof|it|its|is|the|a|an|only|just|ask|contact|guest|owner|answer|name|that|this|and|but|so|hi"
    r"|hello|dear|welcome|i|you|we|they|please|has|no|not|number|sorry|thanks|shall|should|would|do|can|let|which|what"
)


class Word(NamedTuple):
    """`gap` is what stands between it and the word before."""

    folded: str
    written: str
    gap: str

    @property
    def looks_like_a_name(self) -> bool:
        return self.written[0].isupper() and not _NOT_A_NAME.fullmatch(self.folded)


class Span(NamedTuple):
    """Positions among a text's words."""

    start: int
    end: int


class Words:
    """A name counts whatever its letter case, accents, hyphens and spaces, and in the plural or the possessive."""

    def __init__(self, text: str) -> None:
        self.all: list[Word] = []
        self._starts: dict[str, list[int]] = {}
        text, end = regex.sub(r"[*`~]", "", text), 0
        for found in _WORD.finditer(text):
            plain = folded(found["word"])
            self.all.append(Word(_SHORT_FORMS.get(plain, plain), found["word"], text[end : found.start()]))
            self._starts.setdefault(self.all[-1].folded[:1], []).append(len(self.all) - 1)
            end = found.end()

    def find(self, name: str) -> Iterator[Span]:
        """Every place where the name stands."""
        wanted = _joined(name)
        forms = [wanted] if wanted[-1:].isdigit() else [wanted, f"{wanted}s", f"{wanted}es", *_singular(name, wanted)]
        for start in self._starts.get(wanted[:1], ()):
            joined = ""
            for end in range(start, len(self.all)):
                # "Head torch" spells "headtorch", but "to by" does not spell "Toby".
                if joined and name.isalpha() and min(len(joined), len(self.all[end].folded)) < _SHORTEST_PART:
                    break
                joined += self.all[end].folded
                if joined in forms:
                    yield Span(start, end + 1)
                if not wanted.startswith(joined) or joined == wanted:
                    break

    def has(self, name: str) -> bool:
        """Whether the name stands anywhere."""
        return next(self.find(name), None) is not None

    def others(self, names: Iterable[str], beside: Iterable[Span]) -> Iterator[tuple[str, Span]]:
        """Where these names stand, except inside the given spans."""
        taken = {position for span in beside for position in range(*span)}
        return ((name, span) for name in names for span in self.find(name) if not taken.issuperset(range(*span)))

    def at(self, position: int) -> Word | None:
        """None beyond either end."""
        return self.all[position] if 0 <= position < len(self.all) else None

    def written(self, start: int, end: int) -> str:
        """These words as the text has them."""
        first, *rest = self.all[max(start, 0) : end]
        return first.written + "".join(word.gap + word.written for word in rest)


words_of = lru_cache(maxsize=512)(Words)


def _singular(name: str, joined: str) -> list[str]:
    return [joined[:-1]] if name.islower() and joined.endswith("s") and len(joined) > _SHORTEST_PART + 1 else []


@lru_cache(maxsize=4096)
def _joined(name: str) -> str:
    return "".join(word.folded for word in Words(name).all)

"""A list of known people, and where a text names them."""

import re
import unicodedata
from collections import defaultdict

# A word, a mark that ends a name, or one character of a script that has no spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+|[,;:.!?()]")

Name = tuple[str, ...]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def _folded(text: str) -> Name:
    return tuple(token.casefold() for token in _tokens(text))


class Roster:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by person
        self.shared: set[str] = set()  # names that were met and that several people bear
        self._bearers: dict[Name, set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the names that begin with a word
        self._capitalised: set[Name] = set()

    def add(self, person: str, name: str, aliases: list[str]) -> None:
        self.names.setdefault(person, name)
        for spelling in [name, *aliases]:
            if words := _folded(spelling):
                self._bearers[words].add(person)
                self._lengths[words[0]].add(len(words))
                if len(words) == 1 and spelling[0].isupper():
                    self._capitalised.add(words)

    def bearer(self, name: str) -> str | None:
        """The one person with this name or alias."""
        bearers = self._bearers.get(_folded(name), ())
        return next(iter(bearers)) if len(bearers) == 1 else None

    def named_in(self, text: str) -> list[str]:
        """Those whose name stands in the text as whole words. The longest name wins; "will" is not Will."""
        tokens = _tokens(text)
        words = [token.casefold() for token in tokens]
        found: list[str] = []
        end = 0
        for start, word in enumerate(words):
            if start < end or word not in self._lengths:
                continue
            for length in sorted(self._lengths[word], reverse=True):
                name = tuple(words[start : start + length])
                if name in self._bearers and not (name in self._capitalised and tokens[start].islower()):
                    end = start + len(name)
                    if len(self._bearers[name]) == 1:
                        found.extend(self._bearers[name])
                    else:
                        self.shared.add(" ".join(name))
                    break
        return found

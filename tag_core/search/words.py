r"""What counts as a word. The index, the queries and the highlighting all take it from here.

A word is a run of letters and digits, without case or accents. In scripts that put no space between words,
each character is a word, so a query in them is a phrase and needs no dictionary.

>>> words("Don\u2019t tell RENÉE: 東京タワー")
['don', 't', 'tell', 'renee', '東', '京', 'タ', 'ワ', 'ー']
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache
from types import SimpleNamespace

_ASCII = bytes(
    byte if byte > 127 else ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ") for byte in range(256)
)
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_UNSPACED = ("Han", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Yi", "Thai", "Lao", "Khmer", "Myanmar")
# Accents (but the breve of Cyrillic short i makes another letter), the optional vowel signs of Hebrew and
# Arabic, the stroke that stretches Arabic words, and invisible characters.
_IGNORED = (
    r"(?!(?<=\u0438)\u0306)[\u0300-\u036f]|(?=\p{Mn})[\u0591-\u05c7\u0610-\u0670]|\u0640|(?!\u200b)\p{DI}"
)
_WITH_STROKE = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_LONGEST_REMEMBERED = 40  # characters


def words(text: str) -> list[str]:
    return spaced(text).split()


def spaced(text: str) -> str:
    """The words of a text, with one or more spaces between them."""
    plain = _ascii_spaced(text)
    return plain if plain.isascii() else _NOT_ASCII.sub(_folded_run, plain)


def origins(text: str) -> Callable[[int, int], tuple[int, int]]:
    """A function from a span of `spaced(text)` to the span of `text` that it came from."""
    # For each character that is not ASCII: where it starts and ends in the result, and in the text.
    starts, ends, sources, shift = [], [], [], 0
    for run in _NOT_ASCII.finditer(text):
        at = run.start()
        for character in _patterns().character.findall(run[0]):
            starts.append(at + shift)
            shift += len(_folded(character)) - len(character)
            sources.append((at, at := at + len(character)))
            ends.append(at + shift)

    def origin(start: int, end: int) -> tuple[int, int]:
        if (first := bisect_right(starts, start) - 1) >= 0:
            start = sources[first][0] if start < ends[first] else start - ends[first] + sources[first][1]
        if (last := bisect_left(starts, end) - 1) >= 0:
            end = sources[last][1] + max(end - ends[last], 0)
        return start, end

    return origin


def _ascii_spaced(text: str) -> str:
    return text.encode(errors="replace").translate(_ASCII).decode()


def _folded_run(run: re.Match[str]) -> str:
    return _remembered(run[0]) if len(run[0]) <= _LONGEST_REMEMBERED else _remembered.__wrapped__(run[0])


@lru_cache(maxsize=1 << 17)
def _remembered(run: str) -> str:
    folded = run.translate(_ALONE)
    return "".join(map(_folded, _patterns().character.findall(run))) if "\0" in folded else folded


class _Alone(dict[int, str]):
    """The spelling of each code point that is a character by itself, and NUL for one that joins others."""

    def __missing__(self, code: int) -> str:
        self[code] = "\0" if _patterns().joining.match(chr(code)) else _folded(chr(code))
        return self[code]


_ALONE = _Alone()


@lru_cache(maxsize=1 << 16)
def _folded(character: str) -> str:
    """One character with its marks, as the index spells it."""
    patterns = _patterns()
    if patterns.sign.match(character):  # before NFKD turns a trade mark sign into letters
        return " "
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = unicodedata.normalize("NFC", patterns.ignored.sub("", plain)).translate(_WITH_STROKE)
    return patterns.unspaced.sub(r" \g<0> ", patterns.separator.sub(" ", plain))


@cache
def _patterns() -> SimpleNamespace:
    import regex  # it knows Unicode's scripts, and most commands never need it

    scripts = "".join(rf"\p{{{script}}}" for script in _UNSPACED)
    return SimpleNamespace(
        character=regex.compile(r"\X"),
        joining=regex.compile(r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LV}\p{GCB=LVT}]"),
        sign=regex.compile(r"[\p{Sk}\p{Sc}\u2122\u2120\u2116\u02bc]"),
        ignored=regex.compile(_IGNORED),
        separator=regex.compile(r"[^\p{L}\p{N}\p{M}]"),
        unspaced=regex.compile(rf"[{scripts}\u30fc]\p{{M}}*"),
    )

"""A text as numbers, symbols, signs and words. Every character lands in a token."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from generator.vocabulary import Vocabulary
from graders.reading import lexicon

_TOKEN = re.compile(
    r"""(?P<space>[ ]+)
    |(?P<word>\d(?:st|nd|rd|th)\b|[✓✔✅☑✗✘❌✖])
    |(?P<number>(?:[0-9]+\.[0-9]+|(?<![\w.)])\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<symbol>‖w‖|∅|∂[A-Za-z](?:_\w+)?)
    |(?P<sum>Σ(?:_(?:\{[^{}]*\}|[a-z])|[ij]\b)?(?:\^(?:\{[^{}]*\}|\w))?)
    |(?P<letters>[^\W\d_Σ]+(?:'[a-z]{1,2}\b)?)(?P<prime>'?)(?P<index>_?[0-9]+|_[ij]|_[ksn]\b)?(?P<late>'?)
    |(?P<relation>[=<>≤≥≠])
    |(?P<operator>\.\.+|[-+*/^√⊘%])
    |(?P<open>[(\[{⟨])
    |(?P<close>[)\]}⟩])
    |(?P<separator>[,;|&]|\n\s*)
    |(?P<stop>(?:[.?]|(?<!\d)!)(?![0-9(]))
    |(?P<colon>:)
    |(?P<arrow>→)
    |(?P<hash>\#)
    |(?P<junk>.)""",
    re.VERBOSE,
)
_WORD_AFTER = re.compile(r"(?:\. ?|[ _-])([^\W\d_]+(?:'[a-z]{1,2}\b)?)(?![\w(])")
_JOINT, _ABBREVIATION = re.compile(r"[-_](?=[^\W\d_])"), re.compile(r"\.(?= ?[a-zäöü\d(+-])")
_ENDINGS = ("e", "s", "n", "t", "d", "en", "er", "es", "em", "et", "ed", "ly", "te", "ten", "ing")
_LONGEST_PHRASE = 4
_SHORTEST_MISSPELT = 5
_IDENTIFIER = re.compile(r"(?:_[^\W\d_]{2,})+")
MATHS = frozenset({"number", "symbol", "sum", "relation", "operator", "open", "close", "junk"})


@dataclass(frozen=True)
class Token:
    type: str  # a group of _TOKEN, with "word" and "symbol" for its letters
    text: str  # as the grammar spells it
    typed: str = ""
    at: int = 0
    spaced: bool = False  # white space stands before it
    senses: Mapping[str, str] = field(default_factory=dict)  # a word's kinds, each with what it then means

    def __contains__(self, kind: str) -> bool:
        return kind in self.senses

    def turned(self, type_: str, text: str) -> "Token":
        return Token(type_, text, self.typed, self.at, self.spaced)

    def meaning(self, **senses: str) -> "Token":
        return Token("word", self.text, self.typed, self.at, self.spaced, senses)


def spelled(run: Iterable[Token]) -> str:
    return "".join(f" {token.text}" if token.spaced else token.text for token in run).strip(" ")


def folded(word: str) -> str:
    """Without case and umlauts, however those are typed."""
    return re.sub("(?<=[aou])e", "", word.casefold().translate(str.maketrans("äöü", "aou")))


class Dictionary:
    """The general words together with a subject's own."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        tables = {
            "noun": vocabulary.nouns,
            "infix": lexicon.INFIX,
            "prefix": lexicon.PREFIX,
            "postfix": lexicon.POSTFIX,
            "sign": lexicon.SIGNS,
            "number": {str(n): words for n, words in enumerate(lexicon.NUMBERS)},
            "ordinal": {str(n): words for n, words in enumerate(lexicon.ORDINALS, 1)},
            "filler": {"": " ".join(lexicon.FILLERS.values())},
            **{kind: {"": words} for kind, words in lexicon.KINDS.items()},
        }
        for kind, words in zip(("item", "items"), vocabulary.items, strict=True):
            tables[kind] = {"": f"{lexicon.KINDS[kind]} {words}"}
        self._senses: dict[str, dict[str, str]] = defaultdict(dict)
        for kind, table in tables.items():
            for meaning, words in table.items():
                for word in words.split():
                    self._senses[folded(word)][kind] = meaning
        self._near: dict[str, set[str]] = defaultdict(set)
        for word in self._senses:
            for shorter in _with_one_letter_less(word) if len(word) >= _SHORTEST_MISSPELT else ():
                self._near[shorter].add(word)
        self.letters, self.indexed_letters = (
            {spelling: symbol for symbol, spellings in table.items() for spelling in spellings.split()}
            for table in (vocabulary.letters, vocabulary.indexed_letters)
        )
        long_names = sorted((name for name in self.letters if name.isalpha() and len(name) > 3), key=len, reverse=True)
        self.factor = re.compile(rf"({'|'.join(long_names)}|[{vocabulary.factors}])([ij]?)")

    def senses(self, phrase: str) -> Mapping[str, str] | None:
        word = folded(phrase)
        stems = (
            word,
            *(word.removesuffix(ending) for ending in _ENDINGS if len(word) - len(ending) > 3 - (ending == "s")),
        )
        return next((self._senses[stem] for stem in stems if stem in self._senses), None)

    def misspelt(self, word: str) -> Mapping[str, str]:
        """A long word is still known with one slip of the finger in it, unless it may be either of two that differ."""
        if not _SHORTEST_MISSPELT <= len(word) < 40:
            return {}
        stems = (folded(word).removesuffix(ending) for ending in ("", *_ENDINGS))
        near = {each for stem in stems for key in _with_one_letter_less(stem) for each in self._near.get(key, ())}
        senses = [self._senses[each] for each in near if each[0] == folded(word)[0]]
        return senses[0] if senses and all(each == senses[0] for each in senses) else {}


def _with_one_letter_less(word: str) -> set[str]:
    return {word[:i] + word[i + 1 :] for i in range(len(word) + 1)}


dictionary = cache(Dictionary)


def tokens(text: str, vocabulary: Vocabulary) -> Iterator[Token]:
    at, spaced = 0, False
    while found := _TOKEN.match(text, at):
        if found["letters"]:
            read, at = _letters(found, dictionary(vocabulary))
        else:
            read, at = _sign(found, dictionary(vocabulary)), found.end()
        for position, token in enumerate(read):
            yield replace(token, spaced=True) if spaced or position else token
        spaced = not read


def _sign(found: re.Match[str], known: Dictionary) -> list[Token]:
    kind, text, at = found.lastgroup or "junk", found[0], found.start()
    if kind == "space" or (kind == "junk" and _is_emoji(text)):
        return []
    if kind == "word":
        return [Token(kind, text, text, at, senses=known.senses(text) or {})]
    return [Token(kind, text[0] if kind == "separator" else text.lower() if kind == "symbol" else text, text, at)]


def _is_emoji(character: str) -> bool:
    """Faces, hands and the like. Keycaps and signs such as ➖ may be part of a value."""
    is_picture = "\U0001f300" <= character <= "\U0001faff" or "\u2600" <= character <= "\u2764"
    return is_picture and not re.search("KEYCAP|HUNDRED|THUMBS DOWN|ARROW|SHARP| X$", unicodedata.name(character, ""))


def _letters(found: re.Match[str], known: Dictionary) -> tuple[list[Token], int]:
    """A run of letters is a word or phrase, a symbol, or several symbols. Returns where it ends, too."""
    run, at, text = found["letters"], found.start(), found.string
    phrase, end = _phrase(found, known)
    if phrase is None and (tail := _IDENTIFIER.match(text, found.end())):  # `w_opt`
        return [Token("word", text[at : tail.end()].lower(), text[at : tail.end()], at)], tail.end()
    if end == found.end("letters") and (symbols := _symbols(found, phrase is not None, known)):
        return [Token("symbol", symbol, found[0], at) for symbol in symbols], found.end()
    # What joins a compound, or the dot of an abbreviation, belongs to the word.
    is_short = len(text[at:end].split()[-1]) < 6
    joint = _JOINT.match(text, end) or (is_short and _ABBREVIATION.match(text, end))
    senses = known.misspelt(run) if phrase is None else phrase
    return [Token("word", text[at:end].lower(), text[at:end], at, senses=senses)], end + bool(joint)


def _symbols(found: re.Match[str], is_word: bool, known: Dictionary) -> list[str]:
    lower, index, text = found["letters"].lower(), (found["index"] or "").lstrip("_"), found.string
    if symbol := _symbol(lower, index, known):
        return [symbol + (found["prime"] or found["late"])]
    factors = known.factor.findall(lower)
    before, after = text[: found.start()][-1:], text[found.end() :][:1]
    touches_maths = index or re.match(r"[\d)*^]", before) or after in ("*", "^")
    if "".join(map("".join, factors)) == lower and (touches_maths or not is_word):
        indices = [*(running for _, running in factors[:-1]), index or factors[-1][1]]
        return [_symbol(letter, each, known) or letter for (letter, _), each in zip(factors, indices, strict=True)]
    return [f"{lower}_{index}"] if index and not is_word and lower.isalpha() else []


def _symbol(letters: str, index: str, known: Dictionary) -> str | None:
    if letters + index in known.letters and index:
        return known.letters[letters + index]
    symbol = known.letters.get(letters) or (known.indexed_letters.get(letters) if index else None)
    symbol = symbol or (letters if len(letters) == 1 else None)
    return symbol and (f"{symbol}_{index}" if index else symbol)


def _phrase(found: re.Match[str], known: Dictionary) -> tuple[Mapping[str, str] | None, int]:
    """The senses of the longest known phrase that starts here, and its end."""
    words, end = found["letters"], found.end("letters")
    longest = known.senses(words), end
    for _ in range(_LONGEST_PHRASE - 1):
        following = _WORD_AFTER.match(found.string, end)
        if not following or (following[0][0] == "." and len(words.split("_")[-1]) > 3):
            break
        words, end = f"{words}_{following[1]}", following.end()
        if senses := known.senses(words):
            longest = senses, end
    return longest

"""Words and signs whose part depends on their neighbours: `2 von 65`, `Punkt 3`, `8:√58`, `wie (a)`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from graders.reading.idioms import entries, operators, prose
from graders.reading.idioms.place import Place, Replacement
from graders.reading.question import Question
from graders.reading.tokens import Token

# With the types of token at which they can start. Each sees the text as those before it have left it.
IDIOMS: Sequence[tuple[Callable[[Place], Replacement], set[str]]] = (
    (prose.part_reference, {"open", "symbol", "number"}),
    (prose.letter_as_word, {"symbol"}),
    (entries.spaced_index, {"symbol"}),
    (prose.reason_word, {"word"}),
    (prose.but, {"word"}),
    (prose.comment, {"hash"}),
    (prose.dash, {"operator"}),
    (entries.first_or_last_few, {"word"}),
    (entries.ordinal, {"word"}),
    (entries.dotted_ordinal, {"number"}),
    (entries.numbered_item, {"word", "symbol"}),
    (entries.ellipsis, {"symbol"}),
    (operators.continued_sum, {"separator"}),
    (operators.ratio, {"word", "symbol"}),
    (operators.operator_word, {"word"}),
    (operators.sign_as_class, {"word", "operator"}),
    (operators.number_word, {"word"}),
    (operators.colon, {"number", "close"}),
    (operators.word_as_symbol, {"word"}),
    (entries.conjunction, {"word", "separator"}),
    (prose.equation_number, {"open", "symbol", "word", "number"}),
    (entries.copula, {"word", "colon", "arrow"}),
    (entries.within_list, {"word", "relation"}),
    (entries.labelled_entry, {"colon", "arrow", "number", "operator"}),
    (entries.bracketed_value, {"symbol"}),
    (entries.unlinked_value, {"symbol"}),
    (entries.next_assignment, {"symbol"}),
    (prose.arrow, {"arrow"}),
)


def with_idioms(tokens: list[Token], question: Question) -> list[Token]:
    if all(token.type in ("number", "open", "close", "separator") or token.text in "/√⊘*" for token in tokens):
        return tokens
    present = {token.type for token in tokens}
    for idiom, starts in IDIOMS:
        if starts & present:
            tokens = _applied(idiom, starts, tokens, question)
            present = {token.type for token in tokens}
    return tokens


def _applied(
    idiom: Callable[[Place], Replacement], starts: set[str], tokens: list[Token], question: Question
) -> list[Token]:
    done: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        found = idiom(Place(done, tokens, at, question)) if token.type in starts else None
        replacement, count = found or ([token], 1)
        if replacement and token.spaced and not replacement[0].spaced:
            replacement = [replace(replacement[0], spaced=True), *replacement[1:]]
        done += replacement
        at += count
    return done

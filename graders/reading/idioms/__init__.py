"""Words and signs whose part depends on their neighbours: `2 von 65`, `Punkt 3`, `8:√58`, `wie (a)`."""

from collections.abc import Callable
from dataclasses import replace

from graders.reading.idioms import entries, operators, prose
from graders.reading.idioms.place import Place, Replacement
from graders.reading.question import Question
from graders.reading.tokens import Token

# Each sees the text as those before it have left it.
IDIOMS: tuple[Callable[[Place], Replacement], ...] = (
    prose.part_reference,
    prose.letter_as_word,
    entries.spaced_index,
    prose.reason_word,
    prose.but,
    prose.comment,
    prose.dash,
    entries.first_or_last_few,
    entries.ordinal,
    entries.dotted_ordinal,
    entries.numbered_item,
    entries.ellipsis,
    operators.continued_sum,
    operators.ratio,
    operators.operator_word,
    operators.sign_as_class,
    operators.number_word,
    operators.colon,
    operators.word_as_symbol,
    entries.conjunction,
    prose.equation_number,
    entries.copula,
    entries.within_list,
    entries.labelled_entry,
    entries.bracketed_value,
    entries.unlinked_value,
    entries.next_assignment,
    prose.arrow,
)


def with_idioms(tokens: list[Token], question: Question) -> list[Token]:
    if all(token.type in ("number", "open", "close", "separator") or token.text in "/√⊘*" for token in tokens):
        return tokens
    for idiom in IDIOMS:
        done: list[Token] = []
        at = 0
        while at < len(tokens):
            replacement, count = idiom(Place(done, tokens, at, question)) or ([tokens[at]], 1)
            if replacement and replacement[0] is not tokens[at] and tokens[at].spaced:
                replacement = [replace(replacement[0], spaced=True), *replacement[1:]]
            done += replacement
            at += count
        tokens = done
    return tokens

"""An instructor's Markdown with LaTeX formulas, as Typst. Its text stays text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup

from generator.errors import InputError
from generator.render.literal import string
from generator.render.tex import as_amsmath, as_typst
from templates import Language

_PIECE = re.compile(
    r"(?s)(?P<code>(`+).+?\2|\\[\\$])|\$\$(?P<block>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]|\\\((?P<round>.+?)\\\)"
    r"|(?P<whole>\\begin\{(?P<name>(?:align|equation|gather|multline|eqnarray)\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\text\{[^{}]*\}|\\.|(?!\n\s*\n)[^$\\])+)\$|(?P<lone>\$)"
)
_REMARK = re.compile(
    r"(?sm)(?P<kept>(`+).+?\2|\\.|\d\$?[ \xa0~]?%)|^[ \t]*(?:%[^\n]*|<!--(?:(?!-->).)*-->[ \t]*)(?:\n|\Z)|<!--.*?-->"
    r"|(?P<unclear><!--|(?<!\S)%(?![).,;:?!]))"
)
_HELD = "\ue000"  # on either side of a formula's number, so that Markdown leaves it alone
_TEXT_COMMANDS = {"emph": "*", "textit": "*", "textbf": "**", "texttt": "`"}
_WRAPPERS = {"strong": "strong", "em": "emph", "s": "strike"}
_QUOTES = {"en": "“”‘’", "de": "„“‚‘"}


@dataclass(frozen=True)
class Formula:
    tex: str
    is_block: bool

    @property
    def typst(self) -> Markup:
        """From a string, so that neither the course's symbols nor its decimal comma are put into it."""
        source, is_block = string(as_typst(self.tex)), str(self.is_block).lower()
        alt = string(" ".join(self.tex.split()))
        return Markup(f'#math.equation(block: {is_block}, alt: {alt}, eval({source}, mode: "math").body);')

    @property
    def latex(self) -> str:
        return rf"\[{as_amsmath(self.tex)}\]" if self.is_block else rf"\({as_amsmath(self.tex)}\)"


def _as_text(text: str) -> str:
    return f"#{string(text)};"


def _as_image(path: str, alt: str, width: str) -> str:
    return f"#image({string(path)}, alt: {string(alt)}, width: {width})"


@dataclass(frozen=True)
class Pieces:
    """How its smallest pieces are set. LaTeX has ways of its own."""

    text: Callable[[str], str] = _as_text
    formula: Callable[[Formula], str] = lambda formula: formula.typst
    image: Callable[[str, str, str], str] = _as_image


@cache
def _parser(language: Language) -> MarkdownIt:
    options = {"html": False, "typographer": True, "quotes": _QUOTES[language]}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough", "smartquotes"]).disable("code")


def _without_comments(source: str) -> str:
    """They may well hold the solution."""

    def shown(found: re.Match[str]) -> str:
        if found["unclear"]:
            place = source[found.start() :].partition("\n")[0][:40]
            raise InputError(
                f"`{place}` may be a comment. Put one between <!-- and -->, and write a per cent sign as \\%"
            )
        return found["kept"] or ""

    return _REMARK.sub(shown, source)


def without_formulas(source: str) -> tuple[str, list[Formula]]:
    source = _without_comments(source)
    formulas: list[Formula] = []

    def held(found: re.Match[str]) -> str:
        if found["lone"]:
            place = source[max(0, found.start() - 30) : found.end() + 30]
            raise InputError(
                f"a `$` has no partner in `{place}`. Write a dollar as \\$, and quote a list's item that has a comma"
            )
        if found["code"]:
            return found[0]
        block = found["block"] or found["bracketed"] or found["whole"]
        formulas.append(Formula((block or found["round"] or found["inline"]).strip(), bool(block)))
        return f"{_HELD}{len(formulas) - 1}{_HELD}"

    return _PIECE.sub(held, source.replace(_HELD, "")), formulas


@lru_cache(maxsize=500)
def from_markdown(source: str, language: Language, inline: bool = False, pieces: Pieces = Pieces()) -> Markup:
    text, formulas = without_formulas(source)
    for command, sign in _TEXT_COMMANDS.items():
        text = re.sub(rf"\\{command}\{{([^{{}}]*)\}}", rf"{sign}\1{sign}", text)
    text = re.sub(r"(!\[[^\]]*\]\([^)\s]+)\)\{ ?width=([^}]+?) ?\}", r'\1 "\2")', text)
    text = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text.replace("\\,", "\u202f"))
    # Markdown has no lettered lists, but exercises do.
    text = re.sub(r"(?m)(?<=\S)[ \t]*\n(?= *\(?(?:[a-h]|i{1,3}|iv)\) )|\\\\ *\n", "  \n", text)
    tokens = _parser(language).parseInline(text) if inline else _parser(language).parse(text)
    return Markup(_Setter(formulas, pieces).within(SyntaxTreeNode(tokens)).strip())


@dataclass(frozen=True)
class _Setter:
    formulas: list[Formula]
    pieces: Pieces

    def within(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self._set, node.children))

    def _items(self, nodes: list[SyntaxTreeNode]) -> str:
        return ", ".join(f"[{self.within(each).strip()}]" for each in nodes)

    def _set(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return "".join(self._text(node.content))
            case "softbreak" | "hardbreak":
                return " " if node.type == "softbreak" else " \\ "
            case "strong" | "em" | "s":
                return f"#{_WRAPPERS[node.type]}[{self.within(node)}];"
            case "code_inline" | "fence":
                return f"#raw({string(node.content.rstrip())}, block: {str(node.type == 'fence').lower()});"
            case "link" if re.match("https?:|mailto:", address := str(node.attrs["href"])):
                return f"#link({string(address)})[{self.within(node)}];"
            case "image":
                return self._image(node)
            case "paragraph" | "hr" | "heading":
                return f"#strong[{self.within(node)}];\n\n" if node.type == "heading" else f"{self.within(node)}\n\n"
            case "bullet_list":
                return f"#list({self._items(node.children)})\n\n"
            case "ordered_list":
                return f"#enum(start: {int(node.attrs.get('start', 1))}, {self._items(node.children)})\n\n"
            case "blockquote":
                return f"#quote(block: true)[{self.within(node)}]\n\n"
            case "table":
                rows = [row for half in node.children for row in half.children]
                cells = self._items([cell for row in rows for cell in row.children])
                return f"#table(columns: {len(rows[0].children)}, stroke: 0.4pt, align: center, {cells})\n\n"
        return self.within(node)

    def _text(self, content: str) -> Iterator[str]:
        if command := re.search(r"\\[A-Za-z]{2,}(\{\w+\})?", content):
            raise InputError(f"`{command[0]}` stands outside a formula; put it between `$`, or write Markdown")
        for i, piece in enumerate(content.split(_HELD)):
            if i % 2:
                yield self.pieces.formula(self.formulas[int(piece)])
            elif piece:
                yield self.pieces.text(
                    re.sub(r"(?<=\S)~(?=\S|$)", "\xa0", piece).replace("---", "—").replace("--", "–")
                )

    def _image(self, node: SyntaxTreeNode) -> str:
        path = unquote(str(node.attrs["src"])).removeprefix("../").removeprefix("templates/")
        width = str(node.attrs.get("title", ""))
        alt = re.sub(f"{_HELD}(\\d+){_HELD}", lambda found: self.formulas[int(found[1])].tex, node.content)
        return self.pieces.image(path, alt, width if re.fullmatch(r"[\d.]+(%|cm|mm|pt|in)", width) else "auto") + "\n\n"

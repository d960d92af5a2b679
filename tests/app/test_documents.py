"""Word, LibreOffice, RTF and HTML: all is read as a reader sees it, or goes to review."""

import re
import shutil
from fractions import Fraction

import pytest

from graders.keys import Slots
from kktsheets.intake.documents import read_document
from tests.support.app import CASES, Course, run, zipped
from tests.support.examples import A, exercise

SLOTS = Slots([exercise("compute-b", A)])


def docx(lines):
    body = "".join(f"<w:p><w:r><w:t>{line[:3]}</w:t></w:r><w:r><w:t>{line[3:]}</w:t></w:r></w:p>" for line in lines)
    return zipped({"word/document.xml": f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>'})


def odt(lines):
    body = "".join(f"<text:p>{line.replace(' ', '<text:s/>')}</text:p>" for line in lines)
    return zipped({"content.xml": f'<office:text xmlns:office="urn:o" xmlns:text="urn:t">{body}</office:text>'})


def rtf(lines):
    text = "\\par\n".join(lines).replace("ä", "\\'e4")
    return (
        "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl\\f0 Helvetica;}\\f0 "
        + re.sub("[^\0-\x7f]", lambda m: f"\\u{ord(m[0])}?", text)
        + "}"
    )


SAVED = {
    "a.docx": docx,
    "a.odt": odt,
    "a.rtf": rtf,
    "a.html": lambda lines: "<p>" + "<br>".join(lines).replace(" ", "&nbsp;") + "</p>",
    "utf16.txt": lambda lines: "\r\n".join(lines).encode("utf-16"),
    "utf8.txt": lambda lines: "\r".join(lines).encode(),
    "ansi.txt": lambda lines: "\r\n".join(lines).replace("√", "sqrt").replace("−", "–").encode("cp1252"),
}


@pytest.mark.parametrize("name", SAVED)
def test_formats(course, name):
    lines = course.key("1001").replace("sqrt", "√").replace("-", "−").replace("*", "·").splitlines()
    course.grade({name: SAVED[name](["Lösung für Sie, später mehr", *lines])})
    assert course.statuses("1001") == {}


def test_raised_and_struck_out_text_is_not_run_together(course):
    course.grade({"1001.html": "<p>3.b = 2<sup>2</sup></p><p>4.width = <s>7</s>3</p><p>3.w = <img src='a.png'></p>"})
    parts = course.results["1001"]["parts"]
    assert (parts["3.b"]["read_as"], parts["4.width"]["read_as"], parts["3.w"]["status"]) == ("4", "3", "review")


def word(runs, styles=""):
    spaces = 'xmlns:w="urn:w" xmlns:m="urn:m"'
    style = f'<w:style w:styleId="s"><w:rPr>{styles}</w:rPr></w:style>'
    body = runs if runs.startswith("<w:tbl>") else f"<w:p>{run_of('1.b = ')}{runs}</w:p>"
    return "a.docx", zipped(
        {
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {spaces}>{style}</w:styles>",
        }
    )


def run_of(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def omml(body):
    return word("<m:oMath>" + re.sub(r"\[(.*?)\]", r"<m:r><m:t>\1</m:t></m:r>", body) + "</m:oMath>")


def word_table(*rows):
    cells = ("".join(f"<w:tc><w:p>{run_of(cell)}</w:p></w:tc>" for cell in row) for row in rows)
    return word("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>")


def writer(body, look=""):
    style = f'<o:automatic-styles><s:style s:name="T"><s:text-properties {look}/></s:style></o:automatic-styles>'
    content = f"{style}<o:body><o:text><t:p>1.b = {body}</t:p></o:text></o:body>"
    spaces = 'xmlns:o="urn:o" xmlns:s="urn:s" xmlns:t="urn:t"'
    return "a.odt", zipped({"content.xml": f"<o:document-content {spaces}>{content}</o:document-content>"})


def page(body, css=""):
    return "a.html", f"<style>{css}</style><p>1.b = {body}</p>".encode()


def rich(body):
    return "a.rtf", (r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1 Symbol;}}\f0 1.b = " + body + "}").encode()


def value_in(name, data):
    """None if it goes to review."""
    document = read_document(name, data, SLOTS)
    reading = SLOTS.by_key["1.b"].reading(document.file.answers.get("1.b", ""))
    return reading.value if reading and not document.unread else None


STYLED = '<w:rStyle w:val="s"/>'
READ = {
    "no-break hyphen": (word(f"<w:r><w:noBreakHyphen/></w:r>{run_of('3')}"), -3),
    "symbol": (
        word(f'<w:r><w:sym w:font="Symbol" w:char="F02D"/><w:sym w:font="Symbol" w:char="F0D6"/></w:r>{run_of("9")}'),
        -3,
    ),
    "struck by a style": (word(run_of("7", STYLED) + run_of("3"), "<w:dstrike/>"), 3),
    "raised by a style": (word(run_of("2") + run_of("3", STYLED), '<w:vertAlign w:val="superscript"/>'), 8),
    "raised by position": (word(run_of("2") + run_of("3", '<w:position w:val="8"/>')), 8),
    "hidden": (word(run_of("7", "<w:vanish/>") + run_of("3")), 3),
    "tracked": (word(f"<w:del><w:r><w:delText>7</w:delText></w:r></w:del><w:ins>{run_of('3')}</w:ins>"), 3),
    "fraction": (omml("[-]<m:f><m:num>[1+2]</m:num><m:den>[4]</m:den></m:f>"), Fraction(-3, 4)),
    "root": (omml("<m:rad><m:deg/><m:e>[4+5]</m:e></m:rad>"), 3),
    "power": (omml("<m:sSup><m:e><m:d><m:e>[1+2]</m:e></m:d></m:e><m:sup>[2]</m:sup></m:sSup>"), 9),
    "table of rows": (word_table(["Part", "Answer"], ["1.w", "(1, 2)"], ["1.b", "-3"]), -3),
    "table of columns": (word_table(["1.w", "1.b"], ["(1, 2)", "-3"]), -3),
    "odt struck": (writer('<t:span t:style-name="T">7</t:span>3', 's:text-line-through-style="solid"'), 3),
    "odt raised": (writer('2<t:span t:style-name="T">3</t:span>', 's:text-position="33% 58%"'), 8),
    "css struck": (page('<span class="x">7</span>3', "p > .x { text-decoration: red line-through }"), 3),
    "css raised": (page('2<span style="vertical-align: super">3</span>'), 8),
    "css hidden": (page('<span id="x">7</span>3', "#x { display: none }"), 3),
    "mathml": (page("<math><mo>−</mo><mfrac><mn>3</mn><msqrt><mn>16</mn></msqrt></mfrac></math>"), Fraction(-3, 4)),
    "rtf struck": (rich(r"{\strike 7}3"), 3),
    "rtf raised": (rich(r"2\super 3\nosupersub "), 8),
    "rtf symbol": (rich(r"{\f1 \'d6}9"), 3),
}
UNKNOWN = {
    "drawing": word(f"<w:r><w:drawing/></w:r>{run_of('3')}"),
    "comment": word(f"{run_of('3')}<w:r><w:commentReference/></w:r>"),
    "footnote": word(f"{run_of('3')}<w:r><w:footnoteReference/></w:r>"),
    "dingbat": word(run_of("1", '<w:rFonts w:ascii="Wingdings"/>') + run_of("3")),
    "unknown look": word(run_of("3", "<w:unheardOf/>")),
    "field": word(f'<w:fldSimple w:instr="EQ \\f(1,2)"/>{run_of("3")}'),
    "cube root": omml("<m:rad><m:deg>[3]</m:deg><m:e>[64]</m:e></m:rad>"),
    "odt unknown": writer("<t:unheard-of/>3"),
    "overlined": page('0.<span style="text-decoration: overline">3</span>'),
    "css content": page("<b>3</b>", 'b::before { content: "-" }'),
    "moved": page('2<span style="position: relative; top: -5px">3</span>'),
    "white": word(run_of("-", '<w:color w:val="FFFFFF"/>') + run_of("3")),
    "tiny": page('<span style="font-size: 1px">-</span>3'),
    "odt white": writer('<t:span t:style-name="T">-</t:span>3', 's:color="#ffffff"'),
    "svg": page("<svg></svg>3"),
    "crossed out": page('<math><menclose notation="updiagonalstrike"><mn>7</mn></menclose><mn>3</mn></math>'),
    "rtf picture": rich(r"{\pict 00ff}3"),
}


@pytest.mark.parametrize("name", READ)
def test_what_students_use_is_read(name):
    assert value_in(*READ[name][0]) == READ[name][1]


@pytest.mark.parametrize("name", UNKNOWN)
def test_what_is_not_known_goes_to_review(name):
    assert value_in(*UNKNOWN[name]) is None


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    course = Course(shutil.copytree(CASES / "files" / "course", tmp_path_factory.mktemp("reported") / "course"), "w1")
    run("build", course.sheet)
    return course


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        *((name, 12) for name in ("css-strike.html", "equation-brackets.docx", "formulas.odt", "no-break-hyphen.docx")),
        ("value-as-stream.pdf", 12),
        ("page-text-beside-fields.pdf", "0?"),
        ("id-against-email.csv", "0?"),
    ],
)
def test_files_shaped_after_bug_reports(reported, tmp_path, name, marks):
    course = Course(shutil.copytree(reported.root, tmp_path / "course"), "w1")
    run("grade", course.sheet, CASES / "files" / name)
    assert course.marks == {"1001": marks}

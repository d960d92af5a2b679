"""Make templates/fonts/answer.pdf, the font of the answer boxes: python -m docs.field_font DejaVuSans.ttf

It needs fontTools. A form field's font has 255 codes: those of Windows-1252 that students use, and mathematics
in place of the rest.
"""

import io
import sys

import pikepdf
from fontTools import agl, subset
from fontTools.ttLib import TTFont
from pikepdf import Array, Dictionary, Name

import templates

_KEPT = "".join(map(chr, range(32, 127))) + "äöüÄÖÜßé²³¹½¼¾·×÷±°µ–—„“”‚‘’…•´\xa0"
_MATHEMATICS = "−√≈≠≤≥∞∑∂∇∈∅∧‖⟨⟩→⇒⋅∙⁄′⁰⁴⁻ᵀ₀₁₂₃₄₅₆₇₈₉ᵢ⅓⅔⅕⅙⅛αβγδεηθλμνξπσφωΣΦ∗✓"


def main(source: str) -> None:
    codes = {character.encode("cp1252")[0]: character for character in _KEPT}
    free = [code for code in range(128, 256) if code not in codes]
    moved = dict(zip(free[: len(_MATHEMATICS)], _MATHEMATICS, strict=True))
    codes |= moved
    font, options = (
        TTFont(source, recalcTimestamp=False),
        subset.Options(hinting=False, layout_features=[], glyph_names=True),
    )
    options.drop_tables += ["FFTM", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(codes.values()))
    subsetter.subset(font)
    font.save(program := io.BytesIO())
    unit, glyphs = 1000 / font["head"].unitsPerEm, font.getBestCmap()
    widths = [
        round(font["hmtx"][glyphs[ord(codes[code])]][0] * unit) if code in codes else 0 for code in range(32, 256)
    ]
    names = {code: agl.UV2AGL.get(ord(character), f"uni{ord(character):04X}") for code, character in moved.items()}
    differences = Array([item for code, name in names.items() for item in (code, Name(f"/{name}"))])
    with pikepdf.new() as pdf:
        descriptor = Dictionary(
            Type=Name.FontDescriptor, FontName=Name.DejaVuSans, Flags=32, FontBBox=[-100, -240, 1300, 930],
            ItalicAngle=0, Ascent=930, Descent=-240, CapHeight=730, StemV=80,
            FontFile2=pdf.make_stream(program.getvalue(), Length1=len(program.getvalue())),
        )  # fmt: skip
        pdf.Root.Font = pdf.make_indirect(
            Dictionary(
                Type=Name.Font, Subtype=Name.TrueType, BaseFont=Name.DejaVuSans, FirstChar=32, LastChar=255,
                Widths=widths,
                Encoding=Dictionary(Type=Name.Encoding, BaseEncoding=Name.WinAnsiEncoding, Differences=differences),
                FontDescriptor=pdf.make_indirect(descriptor),
            )
        )  # fmt: skip
        pdf.save(templates.FOLDER / "fonts" / "answer.pdf", deterministic_id=True)


if __name__ == "__main__":
    main(sys.argv[1])

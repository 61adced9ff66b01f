"""Generates the test fonts in this directory. Requires fontTools. The tests read only the committed output."""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation

OUTPUT_DIRECTORY = Path(__file__).parent


def create_rectangle(width, height):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in [(0, height), (width, height), (width, 0)]:
        pen.lineTo(point)
    pen.closePath()
    return pen.glyph()


def create_empty_glyph():
    return TTGlyphPen(None).glyph()


def create_builder(family, style, glyphs, character_map, advance, weight=400):
    glyphs = {".notdef": create_empty_glyph(), "space": create_empty_glyph(), **glyphs}
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(key): name for key, name in {" ": "space", **character_map}.items()})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: (advance, 0) for name in glyphs})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": style, "psName": f"{family}-{style}"})
    builder.setupOS2(fsType=0, usWeightClass=weight)
    builder.setupPost()
    return builder


def write_variable_font():
    """`I` is `wght` units wide and advances by `wght` + 200. `ital` doubles its height. The default is Thin."""
    builder = create_builder("Stem", "Thin", {"I": create_rectangle(100, 350)}, {"I": "I"}, 300, weight=100)
    builder.setupFvar([("wght", 100, 100, 900, "Weight"), ("ital", 0, 0, 1, "Italic")], [])
    zero, wider, taller = (0, 0), (800, 0), (0, 350)
    # Four outline points, then the four phantom points, of which the second is the advance.
    weight = TupleVariation({"wght": (0, 1, 1)}, [zero, zero, wider, wider, zero, wider, zero, zero])
    italic = TupleVariation({"ital": (0, 1, 1)}, [zero, taller, taller, zero, zero, zero, zero, zero])
    builder.setupGvar({"I": [weight, italic]})
    builder.save(OUTPUT_DIRECTORY / "variable.ttf")


def write_color_font():
    """U+1F409 is a red COLRv1 square and U+1F40D a blue COLRv0 square. Neither has an outline of its own."""
    glyphs = {"dragon": create_empty_glyph(), "snake": create_empty_glyph(), "square": create_rectangle(800, 800)}
    builder = create_builder("Color", "Regular", glyphs, {"\U0001f409": "dragon", "\U0001f40d": "snake"}, 1000)
    red = {"Format": 2, "PaletteIndex": 0, "Alpha": 1.0}
    builder.setupCOLR({"dragon": {"Format": 10, "Glyph": "square", "Paint": red}, "snake": [("square", 1)]})
    builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    builder.save(OUTPUT_DIRECTORY / "color.ttf")


def write_empty_glyph_font():
    """`a`, `x` and the unassigned U+40000 have empty glyphs. The ligature `ax` is an icon."""
    glyphs = {name: create_empty_glyph() for name in ["a", "x", "unassigned"]} | {"icon": create_rectangle(800, 800)}
    builder = create_builder("Empty", "Regular", glyphs, {"a": "a", "x": "x", "\U00040000": "unassigned"}, 1000)
    builder.addOpenTypeFeatures("feature liga { sub a x by icon; } liga;")
    builder.save(OUTPUT_DIRECTORY / "empty-glyphs.ttf")


write_variable_font()
write_color_font()
write_empty_glyph_font()

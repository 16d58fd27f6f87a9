"""The catalogue of fonts: which scripts each covers, and which are legible enough to learn from."""

import difflib
import gzip
import io
import pickle
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.ttProgram import Program
from PIL import Image, ImageDraw, ImageFont, PcfFontFile

from material.assets import CACHE, DISPLAY_FONT_PACKAGES, NPM, UNREAD_FONT_PACKAGES, files_of
from material.joined_fonts import joined
from material.reference_reader import read_line
from material.unread_words import STAND_INS
from material.words import ALPHABET, Script

Kind = Literal["plain", "display", "novelty", "pixel"]

CATALOGUE = CACHE / "fonts.pickle"
PLAIN = re.compile(
    r"ibm-plex-sans|roboto|open-sans|noto-s|inter$|lato|montserrat|poppins|nunito|ubuntu|cantarell|source-sans|arimo|"
    r"tinos|cousine|barlow|work-sans|dm-sans|manrope|outfit|atkinson|oxygen|google-sans|lexend$|jost|carlito|fira|"
    r"pt-sans|jetbrains|gothic-a1|pretendard|nanum(barun)?gothic|nanumsquare|undotum|gulim|dotum|tahoma|"
    r"biz-ud|kosugi|m-plus|murecho|sawarabi|shippori|zen-(kaku|maru|old)|motoya|ume"
)
# Outline fonts that imitate pixels, with the size at which one of their squares is one pixel.
PIXEL_SIZES = {"press-start-2p": 8, "silkscreen": 8, "tiny5": 8, "dotgothic16": 16, "micro-5": 11, "vt323": 20}
PIXEL_SIZES |= {"Galmuri7": 8, "Galmuri9": 10, "Galmuri11": 12, "Galmuri11-Bold": 12, "Galmuri14": 15}
PIXEL_SIZES |= {"Galmuri11-Condensed": 12}
SEGMENTS = "seven segments"
# A font covers a script if it has these characters.
SAMPLES: dict[Script, str] = {
    "latin": "z",
    "hangul": "한",
    "han": "中",
    "cyrillic": "дz",
    "accented": "łğěz",
    "japanese": "あ戦闘続",
    "traditional": "們體說",
    "simplified": "们设说",
    "greek": "λξΩ",
    "hebrew": "אש",
    "arabic": "عش",
    "devanagari": "कष",
    "thai": "กฬ",
}
# The share of a pangram's letters that PP-OCR must read for a novelty font to count as legible.
LEGIBLE = 0.55


@dataclass(frozen=True)
class Font:
    path: str
    family: str
    kind: Kind
    characters: frozenset[str]
    size: int | None = None
    """The only size that a pixel font has."""
    capitals_only: bool = False


@lru_cache(maxsize=200)
def face(path: str, size: int, shaped: bool = False) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.RAQM if shaped else ImageFont.Layout.BASIC)


def _outline(path: Path, family: str, kind: Kind | None = None) -> Font:
    font = TTFont(path, lazy=True)
    characters = frozenset(map(chr, font.getBestCmap() or {}))
    if font.flavor:  # FreeType would inflate a WOFF file anew for every size.
        font.flavor = None
        path = CACHE / "fonts" / f"{path.stem}.ttf"
        if not path.exists():
            font.save(path)
    small, large = (face(str(path), 60).getbbox(text) for text in ("aenr", "AENR"))
    kind = kind or ("pixel" if family in PIXEL_SIZES else "plain" if PLAIN.match(family) else "display")
    return Font(str(path), family, kind, characters, PIXEL_SIZES.get(family), small[1] - large[1] < 3)


def _bitmap(path: Path) -> Iterator[Font]:
    """An X11 bitmap font, redrawn with one square a pixel, because not every FreeType is built to read PCF."""
    try:
        source = PcfFontFile.PcfFontFile(io.BytesIO(gzip.decompress(path.read_bytes())))
    except (SyntaxError, IndexError, KeyError):
        return
    size, unit = int(source.info.get(b"PIXEL_SIZE", 0)), 64
    found = {chr(code): glyph for code, glyph in enumerate(source.glyph) if glyph and chr(code) in ALPHABET}
    if not 8 <= size <= 20 or "z" not in found:
        return
    glyphs, metrics = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (unit, 0)}
    for character, ((advance, _), (left, top, _, _), _, bitmap) in found.items():
        pen = TTGlyphPen(None)
        squares = [
            (left + x, -top - y) for y in range(bitmap.height) for x in range(bitmap.width) if bitmap.getpixel((x, y))
        ]
        for x, y in squares:
            pen.moveTo((x * unit, y * unit))
            for across, down in ((1, 0), (1, 1), (0, 1)):
                pen.lineTo(((x + across) * unit, (y - down) * unit))
            pen.closePath()
        glyphs[f"u{ord(character):04X}"] = pen.glyph()
        metrics[f"u{ord(character):04X}"] = (advance * unit, min((x for x, _ in squares), default=0) * unit)
    builder = FontBuilder(size * unit, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): f"u{ord(character):04X}" for character in found})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=size * unit, descent=-size * unit // 4)
    builder.setupMaxp()
    builder.font["prep"] = newTable("prep")  # FreeType's auto-hinter takes over a font that has no instructions.
    builder.font["prep"].program = Program()
    builder.font["prep"].program.fromAssembly(["PUSHB[ ] 0", "POP[ ]"] * 4)
    target = CACHE / "fonts" / f"{path.parent.name}-{path.name}.ttf"
    builder.save(target)
    yield Font(str(target), re.sub(r"(?<=.)\d.*", "", path.name), "pixel", frozenset(found), size)


def _is_legible(font: Font) -> bool:
    def likeness(text: str) -> float:
        try:
            left, top, right, bottom = map(int, face(font.path, 40).getbbox(text))
            line = Image.new("RGB", (right - left + 16, bottom - top + 10), "white")
            ImageDraw.Draw(line).text((8 - left, 5 - top), text, "black", face(font.path, 40))
        except (OSError, ValueError):
            return 0
        return difflib.SequenceMatcher(
            None, text.lower().replace(" ", ""), read_line(line).lower().replace(" ", "")
        ).ratio()

    return likeness("Wqz bGx 47 jAk") >= LEGIBLE and likeness("SEND form 29") >= LEGIBLE + 0.15


def _survey() -> Iterator[Font]:
    (CACHE / "fonts").mkdir(parents=True, exist_ok=True)
    for folder in sorted((NPM / "@fontsource").iterdir()):
        files = sorted((folder / "files").glob("*.woff"))
        for subset in ("latin", "korean", "chinese-simplified", "chinese-traditional", "japanese", *STAND_INS):
            wanted = re.compile(rf"{folder.name}-{subset}-([3-9]00-normal|[47]00-italic)\.woff")
            yield from (_outline(path, folder.name) for path in files if wanted.fullmatch(path.name))
        wanted = re.compile(rf"{folder.name}-latin-[47]00-normal\.woff")
        whole = (joined(path) for path in files if wanted.fullmatch(path.name))
        yield from (_outline(path, folder.name) for path in whole if path)
    for path in files_of(["fonts-motoya-l-cedar", "fonts-motoya-l-maruberi"], ".ttf"):
        yield _outline(path, f"motoya-{path.stem}")
    for path in files_of(["fonts-noto-core"], ".ttf"):
        if re.match(r"Noto\w*(Hebrew|Arabic|Devanagari|Thai)", path.name):
            yield _outline(path, path.stem.split("-")[0], "plain")
    for path in files_of(UNREAD_FONT_PACKAGES, ".ttf", ".otf"):
        font = _outline(path, re.sub(r"-.*", "", path.stem), "plain")
        yield replace(font, characters=frozenset(c for c in font.characters if not (c.isascii() and c.isalpha())))
    for path in files_of(["fonts-dseg"], ".ttf"):
        if path.name.startswith(("DSEG7Classic", "DSEG7Modern")):
            yield replace(_outline(path, SEGMENTS, "plain"), characters=frozenset("0123456789.:-"))
    for path in files_of(["fonts-droid-fallback"], "fallbackfull.ttf"):
        yield _outline(path, "droid", "plain")
    for path in files_of(["fonts-horai-umefont"], "ume-pgo4.ttf", "ume-ugo5.ttf", "ume-tmo3.ttf"):
        yield _outline(path, "ume")
    for path in sorted((NPM / "pretendard/dist/public/static").glob("*.otf")):
        if not re.search("Thin|ExtraLight", path.name):
            yield _outline(path, "pretendard")
    for path in files_of(
        ["fonts-baekmuk", "fonts-dustin", "fonts-nanum", "fonts-nanum-extra", "fonts-unfonts-core"], ".ttf"
    ):
        if "Eco" not in path.name:
            yield _outline(
                path, re.sub(r"(extrabold|bold|light|[_-].*|(?<=square)(round)?e?[lrb])$", "", path.stem.lower())
            )
    for path in files_of(["fonts-wine"], "tahoma.ttf", "tahomabd.ttf"):
        yield _outline(path, "tahoma")
    for path in sorted((NPM / "galmuri/dist").glob("*.ttf")):
        if not re.search("Bitmap|Mono", path.name):
            yield _outline(path, path.stem)
    for path in files_of(["xfonts-75dpi", "xfonts-100dpi", "xfonts-base", "xfonts-terminus"], ".pcf.gz"):
        if re.fullmatch(
            r"((char|cour|helv|lu|lub|lut|ncen|tim)(R|B|RS|BS)\d+|\dx\d+B?)(-ISO8859-1)?\.pcf.gz|ter.*8859-1\..*",
            path.name,
        ):
            yield from _bitmap(path)
    for package in DISPLAY_FONT_PACKAGES:
        fonts = (_outline(path, package + path.stem[:6]) for path in files_of([package], ".ttf", ".otf")[:20])
        yield from filter(_is_legible, fonts)
    novelties = (_outline(path, path.stem, "novelty") for path in files_of(["fonts-aenigma"], ".ttf"))
    yield from filter(_is_legible, novelties)


def _draws_boxes(font: Font, sample: str) -> bool:
    """Some fonts claim a script, and have one box for all its letters."""
    return len({bytes(face(font.path, 20).getmask(character)) for character in sample}) == 1


@cache
def _families() -> dict[tuple[Script, Kind], list[list[Font]]]:
    if not CATALOGUE.exists():
        CATALOGUE.write_bytes(pickle.dumps(list(_survey())))
    grouped: dict[tuple[Script, Kind], dict[str, list[Font]]] = defaultdict(lambda: defaultdict(list))
    for font in pickle.loads(CATALOGUE.read_bytes()):
        if font.family == SEGMENTS:
            grouped["segments", font.kind][font.family].append(font)
        for script, sample in SAMPLES.items():
            if font.characters >= set(sample) and not (script in STAND_INS and _draws_boxes(font, sample)):
                grouped[script, font.kind][font.family].append(font)
    return {key: list(families.values()) for key, families in grouped.items()}


def pick_font(script: Script, kind: Kind, dice: random.Random | None = None) -> Font:
    families = _families().get((script, kind)) or _families()[script, "plain"]
    choice = dice.choice if dice else random.choice
    return choice(choice(families))

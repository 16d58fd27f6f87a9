"""What the generated screens say: interface strings from translation catalogues, dictionary words and numbers."""

import calendar
import gettext
import random
import re
import string
import unicodedata
from collections import Counter
from functools import cache
from typing import Literal

from material.assets import ART_PACKAGES, DEBIAN, WORD_PACKAGES, files_of

Script = (
    Literal["latin", "hangul", "han", "cyrillic", "accented", "japanese", "traditional", "simplified", "segments"]
    | Literal["greek", "hebrew", "arabic", "devanagari", "thai"]
)

LATIN = " " + string.digits + string.ascii_letters + string.punctuation.replace("`", "") + "£€¥₩©°×·"
ACCENTED = "àáâãäåçèéêëìíîïñòóôõöøùúûüßÀÁÂÄÅÇÈÉÊÍÑÓÖØÚÜ¿¡"
ALPHABET = LATIN + ACCENTED
CATALOGUES: dict[Script, tuple[str, ...]] = {
    "latin": ("de", "fr", "es", "pt_BR", "it", "sv"),
    "hangul": ("ko",),
    "han": ("zh_CN", "ja"),
}
COMMON = """
OK Cancel Yes No Back Next Play Start Quit Exit Close Save Load Open Delete Help Options Settings Continue Retry Shop
Buy Sell Claim Skip Menu Pause Resume Apply Done Edit New Search On Off Level Score Inventory Map Upgrade
""".split()  # noqa: SIM905


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


def is_foreign(character: str) -> bool:
    """Han, kana and Cyrillic: the recogniser only notices them, so that another one can take over."""
    return "\u4e00" <= character <= "\u9fff" or "\u3041" <= character <= "\u30fc" or "Ѐ" <= character <= "ґ"


def _tidy(message: str) -> str:
    return " ".join(re.sub(r"\([_~&].\)|%[\w$.]+|<[^>]*>|\?\w+:|[_~]", "", message).split())


def translations(languages: tuple[str, ...], translated: bool) -> list[str]:
    """The messages of these languages' catalogues, or their English originals."""
    found: set[str] = set()
    for path in files_of(WORD_PACKAGES + ART_PACKAGES, ".mo"):
        if not set(languages) & set(path.parts):
            continue
        try:
            with path.open("rb") as file:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
        except (OSError, ValueError, LookupError):
            continue
        for key, value in catalogue.items():
            if key and isinstance(key, str):
                found.add(_tidy(value if translated else key.split("\x04")[-1]))
    return sorted(filter(None, found))


@cache
def _messages(languages: tuple[str, ...], translated: bool) -> list[str]:
    texts = translations(languages, translated)
    return [text for text in texts if all(c in ALPHABET or is_hangul(c) or is_foreign(c) for c in text)]


@cache
def _captions() -> list[str]:
    """The messages that are short enough to stand on a button."""
    return [text for text in _messages(CATALOGUES["latin"], False) if len(text) <= 18]


@cache
def _dictionary(script: Script) -> list[str]:
    if script == "latin":
        return [
            word
            for word in (DEBIAN / "wamerican/usr/share/dict/american-english").read_text().split()
            if "'" not in word
        ]
    entries = unicodedata.normalize("NFC", (DEBIAN / "hunspell-ko/usr/share/hunspell/ko.dic").read_text()).split()
    return [word for word in (entry.split("/")[0] for entry in entries) if word and all(map(is_hangul, word))]


@cache
def common_syllables() -> list[str]:
    """The 2,350 syllables of KS X 1001, which every Korean font has."""
    return [bytes((row, cell)).decode("euc-kr") for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF)]


def number() -> str:
    def digits() -> int:
        return random.randrange(10 ** random.choice((1, 1, 2, 2, 3, 3, 4, 5)))

    a, b = digits(), digits()
    return random.choice(
        (
            *(
                f"{a}",
                f"{a}",
                f"{a}",
                f"{a * 1000 + b % 1000:,}",
                f"{a}/{b}",
                f"{a} / {b}",
                f"{a % 101}%",
                f"{a}.{b % 100}",
            ),
            *(
                f"{a % 24}:{b % 60:02}",
                f"{random.choice('$£€¥₩+-x#×')}{a * random.choice((1, 10, 1000)):,}",
                f"{a}x{b}",
            ),
            *(
                f"Lv.{a % 100}",
                f"{a}{random.choice(('K', 'M', 's', 'm', ' MB', 'px', 'P', 'st', 'th'))}",
                f"({a})",
                f"{a:06}",
            ),
            *(f"v{a % 10}.{b % 20}.{a % 7}", f"{1900 + a % 140}-{b % 12 + 1:02}-{a % 28 + 1:02}"),
            f"{a % 30}{random.choice('dhm')} {b % 60}{random.choice('hms')}",
        )
    )


def _figures() -> str:
    """Numbers among short words and signs, as in a date, a price or a status line."""
    month = random.choice(calendar.month_abbr[1:])
    words = (f"{month} {random.randint(1, 31)},", str(random.randrange(10)), random.choice("||·-/+$€"))
    parts = [random.choice((number(), number(), excerpt(random.choice(_captions()), 6), *words)) for _ in range(3)]
    return " ".join(parts[: random.randint(2, 3)])


def excerpt(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    words = text.split()
    kept = words[random.randrange(len(words)) :]
    while len(kept) > 1 and len(" ".join(kept)) > length:
        kept.pop()
    return " ".join(kept)[:length]


def _latin(length: int) -> str:
    if length >= 8 and random.random() < 0.14:
        return _figures()
    roll = random.random()
    if roll < 0.13:
        return number()
    if roll < 0.18:
        return "".join(random.choices(LATIN if roll < 0.155 else LATIN[1:63], k=random.randint(1, min(length, 10))))
    if roll < 0.24:
        text = random.choice(COMMON)
    elif roll < 0.44:
        text = random.choice((" ", " ", " ", "-")).join(
            random.choices(_dictionary("latin"), k=random.randint(1, 1 + length // 9))
        )
    elif roll < 0.64:
        text = random.choice(_captions())
    else:
        text = random.choice(_messages(CATALOGUES["latin"], roll > 0.92))
    text = excerpt(text, length)
    text = random.choice((text, text, text, text.title(), text.title(), text.upper(), text.upper()))
    if random.random() < 0.04:  # Names such as AutoSave.
        text = text.title().replace(" ", "").replace("-", "")
    if random.random() < 0.12:
        text = random.choice(
            (f"{text} {number()}", f"{text}: {number()}", f"{number()} {text}", f"{text}:", f"{text}!")
        )
    return text


def _counted() -> str:
    return f"{random.randrange(10 ** random.randint(1, 4))}{random.choice('개원년월일분초명회층점위번장')}"


@cache
def _spoken_syllables() -> list[str]:
    """The syllables of the messages, each about as often as the fourth root of its count."""
    counts = Counter(filter(is_hangul, "".join(_messages(CATALOGUES["hangul"], True))))
    return [syllable for syllable, count in sorted(counts.items()) for _ in range(round(count**0.25))]


def _hangul(length: int) -> str:
    roll = random.random()
    if roll < 0.08:
        return "".join(random.choices(common_syllables(), k=random.randint(1, max(1, length // 3))))
    if roll < 0.11:
        return " ".join(_counted() for _ in range(random.randint(1, 3)))
    if roll < 0.25:  # Everyday syllables in no order, so that the pixels must tell like ones apart.
        return "".join(random.choices(_spoken_syllables(), k=random.randint(1, max(2, length // 2))))
    if roll < 0.55:
        text = " ".join(random.choices(_dictionary("hangul"), k=random.randint(1, 3)))
    else:
        text = random.choice(_messages(CATALOGUES["hangul"], True))
    text = excerpt(text, max(2, length * 2 // 3))
    if random.random() < 0.18:
        counted = _counted()
        text = random.choice((f"{text} {number()}", f"{counted} {text}", f"{_latin(6)} {text}", f"{text} ({counted})"))
    return text


def phrase(script: Script, length: int) -> str:
    """About `length` Latin letters' worth of text."""
    if script == "han":
        text = excerpt(random.choice(_messages(CATALOGUES[script], True)), max(2, length // 2))
    else:
        text = _latin(length) if script == "latin" else _hangul(length)
    return " ".join(text.split()) or "OK"


def glyph(script: Script) -> str:
    """What a key, a calendar's cell or a one-word button says."""
    if script == "hangul" and random.random() < 0.8:
        return random.choice(random.choice((common_syllables(), random.choice(_dictionary("hangul")))))
    if script == "han":
        return phrase(script, 2)[0]
    return str(random.randrange(random.choice((10, 32)))) if random.random() < 0.6 else random.choice(LATIN[11:63])


def korean_prose() -> list[str]:
    return _messages(CATALOGUES["hangul"], True) + _dictionary("hangul")

"""Scripts that the world recogniser notices and does not read. It writes one letter of a script for all of them."""

import random
import unicodedata
from functools import cache

from material import words
from material.words import Script, excerpt, number, translations

STAND_INS: dict[Script, str] = {"greek": "α", "hebrew": "א", "arabic": "ع", "devanagari": "क", "thai": "ก"}
CATALOGUES: dict[Script, tuple[str, ...]] = {
    "greek": ("el",),
    "hebrew": ("he",),
    "arabic": ("ar", "fa"),
    "devanagari": ("hi", "mr"),
    "thai": ("th",),
}
# These Greek letters are drawn like letters that are read, so the pixels cannot tell their script.
TWINS = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοόΓΠΦκφ", "ABEZHIKMNOPTYXoóГПФкф")


def script_of(character: str) -> Script | None:
    name = unicodedata.name(character, "").lower()
    return next((script for script in STAND_INS if name.startswith(script)), None)


def needs_shaping(text: str) -> bool:
    return any("\u0590" <= character <= "\u0e7f" for character in text)


def with_stand_ins(text: str) -> str:
    def label(character: str) -> str:
        script = script_of(character)
        if script is None:
            return character
        return "" if unicodedata.category(character).startswith("M") else STAND_INS[script]

    written = "".join(map(label, text.translate(TWINS)))
    return written[::-1] if STAND_INS["hebrew"] in written or STAND_INS["arabic"] in written else written


@cache
def _messages(script: Script) -> list[str]:
    """Only those with nothing else in them, whose order on the screen is plain."""
    texts = translations(CATALOGUES[script], True)
    return [text for text in texts if all(c == " " or script_of(c) == script for c in text)]


def phrase(script: Script, length: int) -> str:
    text = excerpt(random.choice(_messages(script)), length)
    if script in ("hebrew", "arabic"):
        return text
    text = random.choice((text, text, text.capitalize(), text.upper()))
    roll = random.random()
    return f"{text} {number()}" if roll < 0.1 else f"{text} {words.phrase('latin', 4)}" if roll < 0.15 else text

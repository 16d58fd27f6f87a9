"""What the world recogniser's lines say: Japanese, Traditional Chinese, Cyrillic, accented Latin and LED digits."""

import random
import re
import unicodedata
from collections import Counter
from functools import cache

from material import unread_words, words
from material.assets import DEBIAN
from material.words import Script, excerpt, number, translations


def _between(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


def _in_both_cases(small: str) -> str:
    return "".join(dict.fromkeys(small + "".join(c.upper() for c in small if len(c.upper()) == 1)))


ACCENTED = _in_both_cases(
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćčďđēėęěğģīįıķĺļľłńņňōőœŕřśşšţťūůűųźżžșțơư"
    "ạảấầẩẫậắằẳẵặẹẻẽếềểễệỉĩịọỏốồổỗộớờởỡợụủũứừửữựỳỵỷỹ"
).replace("I", "İ")
CYRILLIC = _in_both_cases(_between("а", "я") + "ёєіїґўђјљњћџ")
KANA = _between("ぁ", "ん").replace("ゐゑ", "") + _between("ァ", "ヶ").replace("ヰヱ", "") + "ー々"
MARKS = "、。「」『』【】・«»"
STAND_INS = "".join(unread_words.STAND_INS.values())
ALPHABET = "".join(dict.fromkeys(words.ALPHABET + ACCENTED + CYRILLIC + KANA + MARKS + STAND_INS))

CATALOGUES: dict[Script, tuple[str, ...]] = {
    "japanese": ("ja",),
    "traditional": ("zh_TW",),
    "simplified": ("zh_CN",),
    "cyrillic": ("ru", "ru", "ru", "ru", "uk", "uk", "bg", "sr", "be"),
    "accented": ("pl", "pl", "tr", "tr", "cs", "vi", "vi", "hu", "ro", "sk", "hr", "lt", "lv", "da", "is", "fr"),
}
# How many of the commonest characters of each language are read, beside the first level of JIS X 0208.
COMMONEST: dict[Script, int] = {"japanese": 2600, "traditional": 1700}
# The characters that only Simplified Chinese has are not read, but noticed, so that PP-OCR can take the line.
DENSE: tuple[Script, ...] = (*COMMONEST, "simplified")


def is_han(character: str) -> bool:
    return "\u4e00" <= character <= "\u9fff"


def as_label(text: str) -> str:
    """Full-width letters, digits and signs are read as the usual ones."""
    return unread_words.with_stand_ins(unicodedata.normalize("NFKC", text.replace("〜", "~")))


@cache
def _messages(language: str) -> list[str]:
    known = set(ALPHABET) - set(STAND_INS)
    texts = (unicodedata.normalize("NFC", text) for text in translations((language,), True))
    return [text for text in texts if not text.isascii() and all(c in known or is_han(c) for c in as_label(text))]


@cache
def _japanese_words() -> list[str]:
    """The entries that EDICT marks as common."""
    entries = (DEBIAN / "edict/usr/share/edict/edict").read_text("euc_jp", "replace").splitlines()
    heads = {entry.split()[0] for entry in entries if entry.endswith("/(P)/")}
    return sorted(word for word in heads if all(c in KANA or is_han(c) for c in word))


def prose(script: Script) -> list[str]:
    return _messages(CATALOGUES[script][0]) + (_japanese_words() if script == "japanese" else [])


@cache
def _han_counts(script: Script) -> list[tuple[str, int]]:
    return Counter(filter(is_han, "".join(prose(script)))).most_common(COMMONEST.get(script))


@cache
def han() -> str:
    """The Chinese characters that are read."""
    first_level = (
        bytes((row, cell)).decode("euc_jp", "ignore") for row in range(0xB0, 0xD0) for cell in range(0xA1, 0xFF)
    )
    return "".join(sorted({*filter(is_han, first_level), *(c for script in COMMONEST for c, _ in _han_counts(script))}))


@cache
def _han_pool(script: Script) -> list[str]:
    """Every character once, and a common one a few times more."""
    common = [c for c, count in _han_counts(script) for _ in range(round(count**0.25))]
    return common + (list(han()) if script == "japanese" else [])


def _dense(script: Script, count: int) -> str:
    roll = random.random()
    if roll < (0.3 if script == "japanese" else 0.55):  # In no order, so that the pixels must tell like ones apart.
        return "".join(random.choices(_han_pool(script), k=random.randint(1, count)))
    if script == "japanese" and roll < 0.36:  # Made-up names.
        return "".join(random.choices(random.choice((KANA[:81], KANA[81:-1], KANA[81:-1])), k=random.randint(1, count)))
    if script == "japanese" and roll < 0.72:
        joint = random.choice(("", "", "", "", "の", "を", "と", " ", "・", "/"))
        return joint.join(random.choices(_japanese_words(), k=1 + count // 4))[:count]
    text = random.choice(_messages(CATALOGUES[script][0]))
    start = random.randint(0, max(0, len(text) - count))
    return text[start : start + count]


def _alphabetic(script: Script, length: int) -> str:
    if random.random() < 0.06:
        return "".join(random.choices(CYRILLIC if script == "cyrillic" else ACCENTED, k=random.randint(2, 6)))
    text = excerpt(random.choice(_messages(random.choice(CATALOGUES[script]))), length)
    return random.choice((text, text, text.capitalize(), text.capitalize(), text.upper()))


def phrase(script: Script, length: int) -> str:
    """About `length` Latin letters' worth of text."""
    if script == "segments":
        return re.sub(r"[^\d.:-]", "", number()) or "0"
    if script in unread_words.CATALOGUES:
        return unread_words.phrase(script, length)
    if script not in CATALOGUES:
        return words.phrase(script, length)
    is_dense = script in DENSE
    text = _dense(script, max(2, length * 2 // 3)) if is_dense else _alphabetic(script, length)
    if random.random() < 0.15:
        space, code = "" if is_dense else " ", random.choice(("HP", "MP", "EXP", "BGM", "SE", "Lv", "ID", "OK", "PvP"))
        forms = [f"{text} {number()}", f"{number()}{space}{text}", f"{text}:{space}{number()}", f"{code}{space}{text}"]
        counted = f"{random.randrange(100)}{random.choice('回個日分秒人円年月位枚体')}"
        wide = [f"【{text}】", f"「{text}」", f"{text}！", f"{text}？", f"（{text}）", f"{text}{counted}"]
        text = random.choice(forms + (wide if is_dense else [f"{text}:"]))
    return re.sub(r"\s+", " ", text).strip() or "OK"

"""Counts which letter follows which, for the reader's vision/read/pairs.ts."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path

from material.words import korean_prose
from material.world_words import prose

# Stands for the start of a word and for its end.
EDGE = " "
# A pair that is seen once may be a typing error.
LEAST_COUNT = 2


def _write(file: Path, words: list[str]) -> None:
    """A line is a letter, then those that follow it about 2, 4, 8 and so on times, with a bar before each group."""
    pairs: Counter[tuple[str, str]] = Counter()
    for word, count in Counter(words).items():
        for pair in zip(EDGE + word, word + EDGE, strict=True):
            pairs[pair] += round(count**0.7)  # Damped, or one program's favourite word would drown the rest.
    followers: dict[str, dict[int, str]] = defaultdict(lambda: defaultdict(str))
    for (first, second), count in sorted(pairs.items()):
        if count >= LEAST_COUNT:
            followers[first][round(math.log2(count)) - 1] += second
    table = {first: [levels[level] for level in range(max(levels) + 1)] for first, levels in followers.items()}
    file.write_text("".join(f"{first}|{'|'.join(levels)}\n" for first, levels in table.items()))


def write_korean(folder: Path) -> None:
    _write(folder / "korean.txt", re.findall("[가-힣]+", " ".join(korean_prose())))


def write_world(folder: Path) -> None:
    text = " ".join(prose("japanese") + prose("traditional") + prose("cyrillic")).lower()
    _write(folder / "world.txt", re.findall("[ぁ-んァ-ヶー々一-鿿]+|[а-ґ]+", text))

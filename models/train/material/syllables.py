"""Counts which Hangul syllable follows which, for the reader's vision/read/korean.ts."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path

from material.words import korean_prose

# Stands for the start of a word and for its end.
EDGE = " "
# A pair that is seen once may be a slip of the pen.
LEAST_COUNT = 2


def write_syllable_pairs(folder: Path) -> None:
    """A line is a syllable, then those that follow it about 2, 4, 8 and so on times, with a bar before each group."""
    words = Counter(re.findall("[가-힣]+", " ".join(korean_prose())))
    pairs: Counter[tuple[str, str]] = Counter()
    for word, count in words.items():
        for pair in zip(EDGE + word, word + EDGE, strict=True):
            pairs[pair] += round(count**0.7)  # Damped, or one program's favourite word would drown the rest.
    followers: dict[str, dict[int, str]] = defaultdict(lambda: defaultdict(str))
    for (first, second), count in sorted(pairs.items()):
        if count >= LEAST_COUNT:
            followers[first][round(math.log2(count)) - 1] += second
    table = {first: [levels[level] for level in range(max(levels) + 1)] for first, levels in followers.items()}
    lines = (f"{first}|{'|'.join(levels)}\n" for first, levels in table.items())
    (folder / "korean.txt").write_text("".join(lines))

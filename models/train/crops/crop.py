"""What the classifier sees of a box, and what it is taught to say. vision/classify/view.ts makes the same view."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from drawing.paint import Box, chance
from material.assets import CACHE
from material.meanings import MEANINGS, NO_MEANING

CROPS = CACHE / "crops"
ROLES = ["control", "button", "checkbox", "radio", "switch", "slider", "tab", "combobox", "textbox", "scrollbar"]
SIDE = 48
LONG_RATIO = 3
UNKNOWN = -1

Area = tuple[float, float, float, float]
Crop = tuple[NDArray[np.uint8], list[float]]


@dataclass(frozen=True)
class Truth:
    """None is left out of the loss."""

    role: str | None
    meaning: str | None = NO_MEANING
    checked: bool | None = None
    selected: bool | None = None
    disabled: bool | None = None
    position: float | None = None
    """From the left or from the top."""

    def row(self) -> list[float]:
        role = UNKNOWN if self.role is None else ROLES.index(self.role)
        meaning = UNKNOWN if self.meaning is None else MEANINGS.index(self.meaning)
        rest = (self.checked, self.selected, self.disabled, self.position)
        return [role, meaning, *(UNKNOWN if value is None else float(value) for value in rest)]


def _resampled(image: Image.Image, area: Area, size: tuple[int, int]) -> NDArray[np.uint8]:
    """Beyond the picture, its edge is repeated."""
    beyond = max(-area[0], -area[1], area[2] - image.width, area[3] - image.height)
    if beyond > 0:
        pad = int(beyond) + 1
        image = Image.fromarray(np.pad(np.asarray(image), ((pad, pad), (pad, pad), (0, 0)), "edge"))
        area = (area[0] + pad, area[1] + pad, area[2] + pad, area[3] + pad)
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, area))


def view(image: Image.Image, box: Box) -> NDArray[np.uint8]:
    """A compact box is shown whole, and marked in a fourth channel. A long one is its two ends over the whole."""
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
    if max(width, height) < LONG_RATIO * min(width, height):
        side, x, y = 1.25 * max(width, height) + 2, (left + right) / 2, (top + bottom) / 2
        pixels[..., :3] = _resampled(image, (x - side / 2, y - side / 2, x + side / 2, y + side / 2), (SIDE, SIDE))
        across, down = (int(SIDE * (1 - length / side) / 2 + 0.5) for length in (width, height))
        pixels[down : SIDE - down, across : SIDE - across, 3] = 255
        return pixels
    upright, half = height > width, SIDE // 2
    start, near, end, far = (top, left, bottom, right) if upright else box
    band, spare = 1.5 * (far - near) + 2, 0.04 * (end - start)
    low, high = (near + far - band) / 2, (near + far + band) / 2

    def part(first: float, last: float, length: int) -> NDArray[np.uint8]:
        if upright:
            return _resampled(image, (low, first, high, last), (half, length)).swapaxes(0, 1)
        return _resampled(image, (first, low, last, high), (length, half))

    pixels[:half, :half, :3] = part(start - 0.25 * band, start + 1.25 * band, half)
    pixels[:half, half:, :3] = part(end - 1.25 * band, end + 0.25 * band, half)
    pixels[half:, :, :3] = part(start - spare, end + spare, SIDE)
    pixels[..., 3] = 64 if upright else 128
    return pixels


def jittered(box: Box) -> Box:
    """As the detector would give it: each edge is a little off, and now and then the whole box is loose or tight."""
    short = min(box[2] - box[0], box[3] - box[1])
    spread, grown = 0.5 + short * random.choice((0.02, 0.04, 0.07)), short * random.uniform(-0.08, 0.2) * chance(0.35)
    left, top, right, bottom = (
        round(edge + side * grown + random.gauss(0, spread)) for edge, side in zip(box, (-1, -1, 1, 1), strict=True)
    )
    return left, top, max(right, left + 4), max(bottom, top + 4)


def crop(image: Image.Image, box: Box, truth: Truth) -> Crop:
    return view(image, jittered(box)), truth.row()


def shard_path(source: str, shard: int) -> Path:
    return CROPS / source / f"{shard:03}.npz"


def save_shard(source: str, shard: int, crops: Iterable[Crop]) -> None:
    path = shard_path(source, shard)
    path.parent.mkdir(parents=True, exist_ok=True)
    views, rows = zip(*crops, strict=True)
    with path.with_suffix(".partial").open("wb") as file:
        np.savez(file, views=np.stack(views), truths=np.array(rows, np.float32))
    path.with_suffix(".partial").rename(path)

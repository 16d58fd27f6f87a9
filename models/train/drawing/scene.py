"""A labelled picture, and the shards that they are stored in."""

import pickle
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from drawing.lettering import Lettering
from drawing.paint import Box
from material.assets import CACHE

TEXT, CONTROL, EITHER = 0, 1, 2
"""EITHER marks what may or may not be taken for a control, and is left out of the loss."""

SCENES = CACHE / "scenes"

Sample = tuple[NDArray[np.uint8], NDArray[np.float32]]
"""Pixels, and rows of left, top, right, bottom and class."""


@dataclass
class Scene:
    image: Image.Image
    labels: list[tuple[Box, int]] = field(default_factory=list)

    def label(self, box: Box, kind: int = CONTROL) -> None:
        self.labels.append((box, kind))

    def write(self, lettering: Lettering, left: float, middle: float) -> Box:
        x, y = round(left), round(middle - lettering.height / 2)
        self.image.paste(lettering.image, (x - lettering.ink[0], y - lettering.ink[1]), lettering.image)
        box = (x, y, x + lettering.width, y + lettering.height)
        self.label(box, TEXT)
        return box

    def cover(self, cover: Box) -> None:
        """Cuts the labels back to what a panel drawn over them leaves showing."""
        kept = []
        for box, kind in self.labels:
            left, top, right, bottom = box
            if left >= cover[2] or right <= cover[0] or top >= cover[3] or bottom <= cover[1]:
                kept.append((box, kind))
                continue
            parts = [
                (left, top, cover[0], bottom),
                (cover[2], top, right, bottom),
                (left, top, right, cover[1]),
                (left, cover[3], right, bottom),
            ]
            for part in parts:
                width, height = part[2] - part[0], part[3] - part[1]
                if width > 3 and height > 3:
                    whole_height = height == bottom - top and width > height
                    if kind == TEXT and (whole_height or height > 0.7 * (bottom - top) and width == right - left):
                        kept.append((part, TEXT))
                    elif kind != TEXT:
                        kept.append((part, kind if whole_height and width > 0.4 * (right - left) else EITHER))
        self.labels = kept

    def sample(self) -> Sample:
        return np.asarray(self.image), np.array([(*box, kind) for box, kind in self.labels], np.float32).reshape(-1, 5)


def save_shard(source: str, shard: int, samples: list[Sample]) -> None:
    folder = SCENES / source
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{shard}.partial").write_bytes(pickle.dumps(samples))
    (folder / f"{shard}.partial").rename(folder / f"{shard:03}.pickle")

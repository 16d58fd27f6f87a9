"""The detector: pixels in, maps of text lines and controls out."""

import pickle
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from drawing.paint import chance, log_uniform
from drawing.scene import CONTROL, EITHER, SCENES, TEXT, Sample
from networks.shipped import convolutions, restore
from networks.training import Residual, convolution, recolour, train

STRIDE = 4
# For each class and cell: is it a box's core, and the log of the distance in cells to its left, top, right and bottom.
CHANNELS = 5
SOURCES = {"drawn": 0.8, "pages": 0.13, "toolkit": 0.07}
# Small crops see more scenes per step; the large ones teach what a 400 px tile or a long row looks like.
BATCHES = ((10, 256, 256), (10, 256, 256), (5, 256, 512), (3, 448, 512))
CROPS_PER_SCENE = 2

type Maps = NDArray[np.float32]


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(3, 32, 4, (8, 8), (2, 2)), convolution(32, 32)),
                nn.Sequential(convolution(32, 64, 2), Residual(64), Residual(64)),
                nn.Sequential(convolution(64, 96, 2), Residual(96), Residual(96)),
                nn.Sequential(convolution(96, 128, 2), Residual(128), Residual(128, spread=2)),
                nn.Sequential(convolution(128, 128, 2), Residual(128), Residual(128)),
            ]
        )
        widths = ((128, 128), (128, 96), (96, 64), (64, 32))
        self.narrow = nn.ModuleList(convolution(deep, wide, 1, (1, 1)) for deep, wide in widths)
        self.up = nn.ModuleList(convolution(wide, wide) for _, wide in widths)
        self.head = nn.Conv2d(32, 2 * CHANNELS, 1)
        self.head.bias = nn.Parameter(torch.tensor([-3.0, 1, 1, 1, 1] * 2))

    def forward(self, pictures: Tensor) -> Tensor:
        """From [batch, 3, height, width] in 0 to 1, sides multiples of 64, to [batch, 10, height / 4, width / 4]."""
        levels = [pictures]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            features = up(functional.interpolate(narrow(features), scale_factor=2.0) + levels.pop())
        maps: Tensor = self.head(features)
        return maps


def _cells(low: float, high: float, count: int) -> slice:
    """The cells whose centres lie between two pixel positions; at least the nearest one."""
    first, last = int(np.ceil(low / STRIDE - 0.5)), int(np.floor(high / STRIDE - 0.5))
    if last < first:
        first = last = int((low + high) / 2 / STRIDE)
    return slice(max(0, first), min(count, last + 1))


def targets(labels: Maps, height: int, width: int) -> tuple[Maps, Maps]:
    """What the network should answer, and how much each answer counts. Both are [2, 5, rows, columns]."""
    rows, columns = height // STRIDE, width // STRIDE
    wanted, weight = np.zeros((2, 2, CHANNELS, rows, columns), np.float32)
    weight[:, 0] = 1
    xs, ys = (np.arange(columns) + 0.5) * STRIDE, (np.arange(rows)[:, None] + 0.5) * STRIDE
    for *whole, label in sorted(
        labels.tolist(), key=lambda row: (row[4] != EITHER, (row[0] - row[2]) * (row[3] - row[1]))
    ):
        left, top, right, bottom = max(0, whole[0]), max(0, whole[1]), min(width, whole[2]), min(height, whole[3])
        across, down, kind = right - left, bottom - top, TEXT if label == TEXT else CONTROL
        if across < 2 or down < 2:
            continue
        cut_short = down < 0.65 * (whole[3] - whole[1]) or across < min(
            0.65 * (whole[2] - whole[0]), down * (1 + 3 * kind)
        )
        if label == EITHER or cut_short or down < 4.5:
            weight[kind, 0, _cells(top, bottom, rows), _cells(left, right, columns)] = 0
            continue
        inset = 0.27 * min(across, down)
        core = _cells(top + inset, bottom - inset, rows), _cells(left + inset, right - inset, columns)
        near = (
            _cells(top + inset * 0.65, bottom - inset * 0.65, rows),
            _cells(left + inset * 0.65, right - inset * 0.65, columns),
        )
        emphasis = float(np.clip((24 / max(1, wanted[kind, 0][core].size)) ** 0.5, 0.3, 2.5))
        # The few cells between a core's end and its box's are all that keeps two neighbours in a row apart.
        for end in (_cells(left, left + inset * 0.65, columns), _cells(right - inset * 0.65, right, columns)):
            weight[kind, 0][core[0], end] = 3
        weight[kind, 0][near] = 0.25 * min(1, emphasis)
        wanted[kind, 0][core], weight[kind, 0][core] = 1, 1.5 * emphasis
        x, y = xs[near[1]], ys[near[0]]
        for side, distance in enumerate((x - left, y - top, right - x, bottom - y), 1):
            wanted[kind, side][near] = np.log(np.maximum(distance, 1) / STRIDE)
            # An edge is decoded from the cells next to it, so a far one hardly matters.
            weight[kind, side][near] = emphasis * np.minimum(1, (3 * inset / np.maximum(distance, 1)) ** 2)
    return wanted, weight


def crop(sample: Sample, height: int, width: int) -> tuple[NDArray[np.uint8], Maps]:
    pixels, labels = sample
    zoom = log_uniform(0.65, 1.5) if chance(0.4) else 1
    zoom = max(zoom, height / pixels.shape[0], width / pixels.shape[1])
    down, across = min(pixels.shape[0], round(height / zoom)), min(pixels.shape[1], round(width / zoom))
    x, y = random.uniform(0, pixels.shape[1]), random.uniform(0, pixels.shape[0])
    if len(labels) and chance(0.7):
        box = random.choice(labels)
        x, y = (
            (box[0] + box[2] + across * random.uniform(-0.6, 0.6)) / 2,
            (box[1] + box[3] + down * random.uniform(-0.6, 0.6)) / 2,
        )
    left, top = (
        int(np.clip(x - across / 2, 0, pixels.shape[1] - across)),
        int(np.clip(y - down / 2, 0, pixels.shape[0] - down)),
    )
    part = pixels[top : top + down, left : left + across]
    if (down, across) != (height, width):
        part = np.asarray(
            Image.fromarray(part).resize(
                (width, height), random.choice((Image.Resampling.BILINEAR, Image.Resampling.BICUBIC))
            )
        )
    if chance(0.12):  # Behind a modal dialog, or washed out.
        gain = random.uniform(0.45, 0.9)
        part = (part * np.float32(gain) + np.float32(random.choice((0, random.random())) * 255 * (1 - gain))).astype(
            np.uint8
        )
    elif chance(0.08):
        part = 255 - part
    moved = (labels - (left, top, left, top, 0)) * (width / across, height / down, width / across, height / down, 1)
    return part, moved.astype(np.float32)


def samples(source: str) -> Iterator[Sample]:
    """Shards are listed anew each time, so training can start while they are drawn."""
    uses: dict[str, int] = {}
    while True:
        names = sorted(path.name for path in (SCENES / source).glob("*.pickle"))
        name = min(names, key=lambda name: (uses.get(name, 0), random.random()))
        uses[name] = uses.get(name, 0) + 1
        shard: list[Sample] = pickle.loads((SCENES / source / name).read_bytes()) * CROPS_PER_SCENE
        random.shuffle(shard)
        yield from shard


def loss(maps: Tensor, wanted: Tensor, weight: Tensor) -> Tensor:
    maps = maps.float().reshape(wanted.shape)
    cores = functional.binary_cross_entropy_with_logits(
        maps[:, :, 0], wanted[:, :, 0], weight[:, :, 0], reduction="sum"
    )
    edges = ((maps[:, :, 1:] - wanted[:, :, 1:]).abs() * weight[:, :, 1:]).sum()
    return (cores + 0.6 * edges) / (0.03 * wanted[:, 0, 0].numel())


def _as_trained(file: Path) -> Iterator[tuple[Tensor, Tensor]]:
    """Undoes what the export does to the first layer and the last."""
    (stem, bias), *middle, cores, edges = convolutions(file)
    yield stem.unflatten(1, (4, 4)).permute(0, 2, 3, 4, 1).flatten(3)[:, :3, :, 2:-2], bias
    yield from middle
    weight, bias = (torch.cat(parts)[[0, 2, 3, 4, 5, 1, 6, 7, 8, 9]] for parts in zip(cores, edges, strict=True))
    yield weight, bias


def main(steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    network = Detector()
    streams = {source: samples(source) for source in SOURCES if (SCENES / source).exists()}
    if start:
        pixels = np.stack([crop(next(streams["drawn"]), 256, 256)[0] for _ in range(32)])
        restore(network, _as_trained(start), torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255)

    def loss_of(step: int) -> Tensor:
        count, height, width = BATCHES[step % len(BATCHES)]
        sources = random.choices(list(streams), [SOURCES[source] for source in streams], k=count)
        crops = [crop(next(streams[source]), height, width) for source in sources]
        pictures = (
            recolour(torch.from_numpy(np.stack([pixels for pixels, _ in crops]))).contiguous().permute(0, 3, 1, 2)
        )
        wanted, weight = (
            torch.from_numpy(np.stack(part))
            for part in zip(*(targets(labels, height, width) for _, labels in crops), strict=True)
        )
        return loss(network(pictures / 255), wanted, weight)

    train("detector", network, loss_of, steps, 0.7e-3 if start else 2e-3)

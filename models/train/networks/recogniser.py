"""The recogniser: a line of pixels in, Latin letters and Hangul syllables out."""

import pickle
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from drawing.lines import HEIGHT, LINES, Line
from material.words import ALPHABET, is_foreign, is_hangul
from networks.shipped import convolutions, restore
from networks.training import Residual, convolution, recolour, train

# A frame's classes are the blank, the alphabet, "a Hangul syllable" and "a script that is not ours".
HANGUL = 1 + len(ALPHABET)
FOREIGN = HANGUL + 1
# Three more choices name the syllable: its initial, its vowel and its final. That is 68 outputs for 11,172 syllables.
GROUPS = (FOREIGN + 1, 19, 21, 28)
FRAMES_PER_COLUMN = 2
PIXELS_PER_BATCH = 6144
# Keeps the noise of a flat picture from being stretched into strokes.
SPREAD_FLOOR = 8
WARP_PIXELS = 1.1


class Recogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            convolution(3, 32, 2, (4, 4)),
            convolution(32, 64),
            convolution(64, 96, 2),
            Residual(96),
            convolution(96, 128, (2, 1)),
            Residual(128),
            nn.Conv2d(128, 256, (3, 1), bias=False),
            nn.BatchNorm2d(256),
            nn.ReLU(True),
        )
        self.context = nn.Sequential(*(Residual(256, (1, 3), spread) for spread in (1, 2, 4, 1)))
        self.head = nn.Conv2d(256, FRAMES_PER_COLUMN * sum(GROUPS), 1)

    def forward(self, lines: Tensor) -> Tensor:
        """From normalised [batch, 3, 24, width] to logits of [batch, width / 2, classes]."""
        logits: Tensor = self.head(self.context(self.strokes(lines)))
        return logits.permute(0, 2, 3, 1).reshape(lines.shape[0], -1, sum(GROUPS))


def as_batch(lines: list[Line], augment: bool) -> Tensor:
    """Each line less its mean colour, over its spread, padded with zeros."""
    width = -(-max(pixels.shape[1] for pixels, _ in lines) // 16) * 16
    batch = np.zeros((len(lines), HEIGHT, width, 3), np.float32)
    for row, (pixels, _) in zip(batch, lines, strict=True):
        centred = pixels.astype(np.float32)
        centred -= np.ones(HEIGHT * pixels.shape[1], np.float32) @ centred.reshape(-1, 3) / (HEIGHT * pixels.shape[1])
        sign = -1 if augment and random.random() < 0.25 else 1
        row[:, : pixels.shape[1]] = centred * (sign / (np.sqrt(np.mean(centred * centred)) + SPREAD_FLOOR))
    tensor = torch.from_numpy(batch)
    return (recolour(tensor).contiguous() if augment else tensor).permute(0, 3, 1, 2)


def warped(lines: Tensor) -> Tensor:
    """Leans and bends each line a little, so that one drawn line teaches several shapes of its letters."""
    count, _, height, width = lines.shape
    bends = torch.randn(count, 2, 3, width // 8) * torch.rand(count, 1, 1, 1) * WARP_PIXELS
    bends[:, 0] += torch.randn(count, 1, 1) * torch.tensor([[-1.0], [0], [1]])
    shifts = functional.interpolate(bends, (height, width), mode="bilinear", align_corners=True).permute(0, 2, 3, 1)
    still = functional.affine_grid(torch.eye(2, 3)[None], [1, 3, height, width], False).float()
    grid = still + shifts * torch.tensor([2 / width, 2 / height])
    return functional.grid_sample(lines, grid, padding_mode="border", align_corners=False)


def augmented(lines: list[Line]) -> Tensor:
    batch = as_batch(lines, True)
    if random.random() >= 0.4:
        return batch
    with torch.autocast("cpu", enabled=False):
        return warped(batch).contiguous(memory_format=torch.channels_last)


def _columns(character: str) -> tuple[int, int, int, int]:
    """The outputs whose log-probabilities add up to this character's. The column after the last is a zero."""
    zero = sum(GROUPS)
    if is_hangul(character):
        code = ord(character) - ord("가")
        return HANGUL, GROUPS[0] + code // 588, sum(GROUPS[:2]) + code // 28 % 21, sum(GROUPS[:3]) + code % 28
    return FOREIGN if is_foreign(character) else 1 + ALPHABET.find(character), zero, zero, zero


def ctc_loss(logits: Tensor, texts: list[str]) -> Tensor:
    """CTC over only the characters that each line holds, so that the other syllables cost nothing."""
    count, frames, zero = logits.shape
    logs = functional.pad(torch.cat([part.log_softmax(2) for part in logits.float().split(list(GROUPS), 2)], 2), (0, 1))
    longest = max(1, *map(len, texts))
    columns = np.full((count, longest + 1, 4), zero)
    columns[:, :, 0] = 0
    targets = np.zeros((count, longest), np.int64)
    for row, text in enumerate(texts):
        seen: dict[tuple[int, int, int, int], int] = {}
        targets[row, : len(text)] = [seen.setdefault(_columns(character), len(seen) + 1) for character in text]
        for key, index in seen.items():
            columns[row, index] = key
    chosen = (
        logs.gather(2, torch.from_numpy(columns).view(count, 1, -1).expand(-1, frames, -1))
        .view(count, frames, -1, 4)
        .sum(3)
    )
    return summed_ctc(chosen, targets, [len(text) for text in texts])


def summed_ctc(chosen: Tensor, targets: NDArray[np.int64], lengths: list[int]) -> Tensor:
    """The loss for each character, from the log-probabilities of only some classes. The blank is the first."""
    count, frames, _ = chosen.shape
    loss = functional.ctc_loss(
        chosen.transpose(0, 1), torch.from_numpy(targets), [frames] * count, lengths, reduction="sum"
    )
    # PyTorch's gradient assumes that the classes are a whole softmax and adds exp(x) for it. This takes that back.
    surplus = chosen.exp().sum()
    return (loss - surplus + surplus.detach()) / (sum(lengths) + count)


def batches(folder: Path) -> Iterator[list[tuple[NDArray[np.uint8], Any]]]:
    """Lines of like width together. Shards are listed anew each time, so training can start while they are drawn."""
    uses: dict[str, int] = {}
    while True:
        name = min(
            (path.name for path in folder.glob("*.pickle")), key=lambda name: (uses.get(name, 0), random.random())
        )
        uses[name] = uses.get(name, 0) + 1
        lines = pickle.loads((folder / name).read_bytes())
        lines.sort(key=lambda line: (-(-line[0].shape[1] // 16), random.random()))
        groups, start = [], 0
        while start < len(lines):
            size = PIXELS_PER_BATCH // (-(-lines[start][0].shape[1] // 16) * 16 + 8)
            groups.append(lines[start : start + size])
            start += size
        random.shuffle(groups)
        yield from groups


def main(steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    network, source = Recogniser(), batches(LINES)
    if start:
        restore(network, convolutions(start), as_batch([line for _ in range(8) for line in next(source)[:16]], False))
        network.strokes[:2].requires_grad_(False)  # They have little left to learn, and take a quarter of the time.

    def loss_of(_: int) -> Tensor:
        lines = next(source)
        return ctc_loss(network(augmented(lines)), [text for _, text in lines])

    train("recogniser", network, loss_of, steps, 1.3e-3 if start else 2e-3)

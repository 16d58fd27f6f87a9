"""The inspector: a line of pixels in, and for each column whether the line is cut, overlapped or has boxes there."""

import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from drawing.faulty_lines import FAULTS, FAULTY_LINES, HEIGHT, Sample
from networks.recogniser import SPREAD_FLOOR, batches
from networks.shipped import convolutions, restore
from networks.training import Residual, convolution, train

COLUMN = 4
# A fault is also seen from this many pixels away, so those columns are not told to deny it.
REACH = 24
# A false finding costs more than a missed one.
SOUND_WEIGHT = 2


class Inspector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.strokes = nn.Sequential(
            convolution(4, 32, 2, (4, 4)),
            convolution(32, 48, 2),
            Residual(48),
            convolution(48, 64, (2, 1)),
            Residual(64),
            convolution(64, 128, 1, (4, 1), (0, 0)),
        )
        self.context = nn.Sequential(*(Residual(128, (1, 3), spread) for spread in (1, 2, 4)))
        self.head = nn.Conv2d(128, len(FAULTS), 1)

    def forward(self, lines: Tensor) -> Tensor:
        """From normalised [batch, 4, 32, width] to logits of [batch, faults, 1, width / 4]."""
        logits: Tensor = self.head(self.context(self.strokes(lines)))
        return logits


def as_batch(samples: list[Sample], augment: bool) -> Tensor:
    """The colours as the recogniser takes them, and the fourth channel as it is."""
    width = -(-max(pixels.shape[1] for pixels, _ in samples) // 16) * 16
    batch = np.zeros((len(samples), HEIGHT, width, 4), np.float32)
    for row, (pixels, _) in zip(batch, samples, strict=True):
        centred = pixels[..., random.sample(range(3), 3) if augment else [0, 1, 2]].astype(np.float32)
        centred -= centred.reshape(-1, 3).mean(0)
        sign = -1 if augment and random.random() < 0.3 else 1
        row[:, : pixels.shape[1], :3] = centred * (sign / (np.sqrt(np.mean(centred * centred)) + SPREAD_FLOOR))
        row[:, : pixels.shape[1], 3] = pixels[..., 3]
    return torch.from_numpy(batch).permute(0, 3, 1, 2)


def loss_over(logits: Tensor, samples: list[Sample]) -> Tensor:
    """The best column of each fault must claim it, and no column away from a fault may."""
    logits = logits[:, :, 0].float()
    inside, near = (np.zeros(logits.shape, bool) for _ in range(2))
    for row, (_, spans) in enumerate(samples):
        for fault, start, end in spans:
            for mask, reach in ((inside, 0), (near, REACH)):
                first, last = (int(max(0, edge) / COLUMN) for edge in (start - reach, end + reach))
                mask[row, FAULTS.index(fault), first : last + 1] = True
    faulty = torch.from_numpy(inside)
    claimed = logits.masked_fill(~faulty, -30).amax(2)[faulty.any(2)]
    denied = logits.masked_fill(torch.from_numpy(near), -30)
    sound = functional.softplus(denied.amax(2)).sum() + functional.softplus(denied).mean(2).sum()
    return (functional.softplus(-claimed).sum() + SOUND_WEIGHT * sound) / len(samples)


def main(steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    network, source = Inspector(), batches(FAULTY_LINES)
    if start:
        restore(network, convolutions(start), as_batch([line for _ in range(8) for line in next(source)[:16]], False))

    def loss_of(_: int) -> Tensor:
        samples = next(source)
        return loss_over(network(as_batch(samples, True)), samples)

    train("inspector", network, loss_of, steps, 2e-3)

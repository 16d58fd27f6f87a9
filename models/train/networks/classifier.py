"""The network that says what a detected control is: its role, its state, its symbol and the place of its thumb."""

import random
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from crops.crop import CROPS, ROLES, UNKNOWN
from material.meanings import MEANINGS
from networks import shipped
from networks.training import Residual, convolution, train

BATCH = 192
# Rendered crops are few, and the nearest to real screens.
RENDERED_PER_BATCH = 22
LOOSE_SHARE = 0.2
POSITIONS = 17
# The outputs, in the order of `Truth.row`.
HEADS = {"role": len(ROLES), "icon": len(MEANINGS), "checked": 2, "selected": 2, "disabled": 2, "position": POSITIONS}
WEIGHTS = {"role": 1, "icon": 1.5, "checked": 0.3, "selected": 0.05, "disabled": 0.1, "position": 0.2}
GREY = torch.tensor((0.3, 0.59, 0.11))


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            convolution(4, 32, 2, (4, 4)),
            convolution(32, 64, 2),
            Residual(64),
            convolution(64, 128, 2),
            Residual(128),
            Residual(128),
            convolution(128, 192, 2),
            convolution(192, 320, 1, (3, 3), (0, 0)),
        )
        self.head = nn.Conv2d(320, sum(HEADS.values()), 1)

    def forward(self, views: Tensor) -> Tensor:
        """Takes NHWC from 0 to 1."""
        logits: Tensor = self.head(self.body(views.permute(0, 3, 1, 2)))
        return logits.flatten(1)


@cache
def crops(source: str) -> tuple[Tensor, Tensor]:
    shards = [np.load(path) for path in sorted((CROPS / source).glob("*.npz"))]
    truths = torch.from_numpy(np.concatenate([shard["truths"] for shard in shards]))
    views, start = torch.empty((len(truths), *shards[0]["views"].shape[1:]), dtype=torch.uint8), 0
    for shard in shards:
        part = torch.from_numpy(shard["views"])
        views[start : start + len(part)], start = part, start + len(part)
    return views, truths


def _recoloured(views: Tensor, truths: Tensor) -> Tensor:
    """Other hues, contrast and brightness. Only what has no state is turned into its negative."""
    count = len(views)
    hues = torch.eye(3)[torch.rand(count, 3).argsort(1)]
    hues = torch.where(torch.rand(count, 1, 1) < 0.5, torch.eye(3), hues)
    is_stateless = (truths[:, 2:] == UNKNOWN).all(1) & (truths[:, 0] <= ROLES.index("button"))
    hues = torch.lerp(hues, GREY[:, None].expand(3, 3), (torch.rand(count) ** 4 * is_stateless).view(-1, 1, 1))
    gain = torch.where(truths[:, 4] == UNKNOWN, 1.1 - 0.55 * torch.rand(count) ** 2, 1)
    gain = torch.where(is_stateless & (torch.rand(count) < 0.15), -gain, gain)
    mixing, shift = torch.eye(4).repeat(count, 1, 1), torch.zeros(count, 1, 4)
    mixing[:, :3, :3] = hues * gain.view(-1, 1, 1)
    shift[:, 0, :3] = (0.5 - gain / 2 + (1 - gain.abs()) * (torch.rand(count) - 0.5))[:, None]
    return torch.baddbmm(shift, views.flatten(1, 2).float(), mixing / 255).clamp_(0, 1).view(views.shape)


def _loosened(views: Tensor) -> Tensor:
    """Shrinks some compact controls inside their boxes. The detector's box may be half as large again."""
    chosen = ((views[:, 0, 0, 3] == 0) & (torch.rand(len(views)) < LOOSE_SHARE)).nonzero()[:, 0]
    zoom = 1 + 0.6 * torch.rand(len(chosen), 1, 1) ** 1.5
    shift = (zoom - 1) * (torch.rand(len(chosen), 2, 1) - 0.5)
    colours = views[chosen, ..., :3].permute(0, 3, 1, 2)
    grid = functional.affine_grid(torch.cat((torch.eye(2) * zoom, shift), 2), list(colours.shape), False)
    views[chosen, ..., :3] = functional.grid_sample(colours, grid, "bilinear", "border", False).permute(0, 2, 3, 1)
    return views


def batch() -> tuple[Tensor, Tensor]:
    torch.manual_seed(random.getrandbits(32))
    parts = []
    for source, count in (("painted-train", BATCH - RENDERED_PER_BATCH), ("rendered-train", RENDERED_PER_BATCH)):
        views, truths = crops(source)
        chosen = torch.randint(len(views), (count,))
        parts.append((views.index_select(0, chosen), truths[chosen]))
    views, truths = (torch.cat(part) for part in zip(*parts, strict=True))
    with torch.autocast("cpu", enabled=False):
        return _loosened(_recoloured(views, truths)), truths


def _loss(logits: Tensor, truths: Tensor) -> Tensor:
    total = logits.new_zeros(())
    for name, scores, truth in zip(HEADS, logits.split(list(HEADS.values()), 1), truths.T, strict=True):
        known = truth != UNKNOWN
        target = truth[known].long()
        if name == "position":  # Shared between the two nearest steps.
            target = (1 - (truth[known, None] * (POSITIONS - 1) - torch.arange(POSITIONS)).abs()).clamp(min=0)
        if known.any():
            total = total + WEIGHTS[name] * functional.cross_entropy(scores[known], target)
    return total


def main(steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    network = Classifier()
    if start:
        shipped.restore(network, shipped.convolutions(start), batch()[0])

    def loss_of(_: int) -> Tensor:
        views, truths = batch()
        return _loss(network(views).float(), truths)

    train("classifier", network, loss_of, steps, 4e-3)

"""The second recogniser: Japanese, Traditional Chinese, Cyrillic and accented Latin. It starts from the first one."""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from drawing.lines import WORLD_LINES
from material import words
from material.assets import MODELS
from material.world_words import ALPHABET, as_label, han, is_han
from networks import recogniser
from networks.recogniser import FRAMES_PER_COLUMN, Recogniser, as_batch, augmented, batches, summed_ctc
from networks.shipped import convolutions, restore
from networks.training import convolution, train

# A frame's classes are the blank, the alphabet, "a Chinese character" and "a script that is not ours".
HAN = 1 + len(ALPHABET)
FOREIGN = HAN + 1
CLASSES = FOREIGN + 1
NAMING_CHANNELS = 320
# Naming a character is most of the work, so in training it is done only in columns with this chance of holding one.
LEAST_HAN = 0.004


@cache
def _han_index() -> dict[str, int]:
    """0 is any character that is not in the list."""
    return {character: 1 + index for index, character in enumerate(han())}


class WorldRecogniser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        first = Recogniser()
        self.strokes, self.context = first.strokes, first.context
        self.head = nn.Conv2d(256, FRAMES_PER_COLUMN * CLASSES, 1)
        self.naming = convolution(256, NAMING_CHANNELS, 1, (1, 3))
        self.head_han = nn.Conv2d(NAMING_CHANNELS, 1 + len(han()), 1)

    def parts(self, lines: Tensor) -> tuple[Tensor, Tensor]:
        features = self.context(self.strokes(lines))
        return self.head(features).permute(0, 2, 3, 1).reshape(lines.shape[0], -1, CLASSES), self.naming(features)

    def forward(self, lines: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of [batch, width / 2, classes], and of [batch, 1, width / 4, Chinese characters]."""
        logits, naming = self.parts(lines)
        return logits, self.head_han(naming).permute(0, 2, 3, 1)


def _class_of(character: str) -> int:
    return HAN if is_han(character) else 1 + ALPHABET.find(character) or FOREIGN


def _loss(network: WorldRecogniser, batch: Tensor, texts: list[str]) -> Tensor:
    logits, naming = network.parts(batch)
    logs = logits.float().log_softmax(2)
    count, frames, _ = logs.shape
    longest = max(1, *map(len, texts))
    # For each line: the class and the name of the blank, and of each of its distinct characters.
    keys, targets = np.zeros((count, longest + 1, 2), np.int64), np.zeros((count, longest), np.int64)
    for row, text in enumerate(texts):
        seen: dict[tuple[int, int], int] = {}
        pairs = ((_class_of(character), _han_index().get(character, 0)) for character in text)
        targets[row, : len(text)] = [seen.setdefault(pair, len(seen) + 1) for pair in pairs]
        for key, index in seen.items():
            keys[row, index] = key
    classes, names = torch.from_numpy(keys).unbind(2)
    likely = logs[:, :, HAN].detach().exp().view(count, -1, FRAMES_PER_COLUMN).amax(2) > LEAST_HAN
    rows, columns = (likely & (classes == HAN).any(1, keepdim=True)).nonzero(as_tuple=True)
    head = network.head_han
    named = functional.linear(naming[rows, :, 0, columns], head.weight.flatten(1), head.bias).float().log_softmax(1)
    unnamed = torch.full((count, frames // FRAMES_PER_COLUMN, longest + 1), -float(np.log(head.out_channels)))
    by_column = unnamed.index_put((rows, columns), named.gather(1, names[rows])) * (classes == HAN)[:, None]
    chosen = logs.gather(2, classes[:, None].expand(-1, frames, -1)) + by_column.repeat_interleave(FRAMES_PER_COLUMN, 1)
    return summed_ctc(chosen, targets, [len(text) for text in texts])


def _from_first(first: Recogniser) -> WorldRecogniser:
    """A new letter starts as a less likely copy of its base letter, or of "a script that is not ours"."""

    def source(character: str) -> int:
        base = character if character in words.ALPHABET else unicodedata.normalize("NFD", character)[0]
        return 1 + words.ALPHABET.find(base) or recogniser.FOREIGN

    sources = [0, *map(source, ALPHABET), recogniser.FOREIGN, recogniser.HANGUL]
    handicap = [0.0, *(0.0 if character in words.ALPHABET else 3.0 for character in ALPHABET), 0.0, 0.0]
    rows = [frame * sum(recogniser.GROUPS) + row for frame in range(FRAMES_PER_COLUMN) for row in sources]
    network, head = WorldRecogniser(), first.head.state_dict()
    network.strokes, network.context = first.strokes, first.context
    bias = head["bias"][rows] - torch.tensor(handicap * FRAMES_PER_COLUMN)
    network.head.load_state_dict({"weight": head["weight"][rows], "bias": bias})
    return network


def main(steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    source = batches(WORLD_LINES)
    sample = as_batch([line for _ in range(8) for line in next(source)[:16]], False)
    begun = WorldRecogniser() if start else Recogniser()
    restore(begun, convolutions(start or MODELS / "recogniser.onnx"), sample)
    network = begun if isinstance(begun, WorldRecogniser) else _from_first(begun)
    network.strokes[:2].requires_grad_(False)

    def loss_of(_: int) -> Tensor:
        lines = next(source)
        return _loss(network, augmented(lines), [as_label(text) for _, text in lines])

    train("world", network, loss_of, steps, 2e-3)

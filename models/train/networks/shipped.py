"""Loads a shipped 8-bit model back into its network, so that training can go on from it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

# Batch normalisation makes a layer's scale free, but the optimiser's steps are absolute. Training settles near this.
WEIGHT_SPREAD = 0.07


def convolutions(file: Path) -> Iterator[tuple[Tensor, Tensor]]:
    """The weight and bias of each convolution, in the order in which they run."""
    graph = onnx.load(file).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    makers = {name: node for node in graph.node for name in node.output}

    def exact(name: str) -> Tensor:
        if name in stored:
            return torch.tensor(stored[name])
        steps, scale, zero = (stored[part].astype(np.float32) for part in makers[name].input)
        return torch.tensor(((steps.T - zero) * scale).T)

    return ((exact(node.input[1]), exact(node.input[2])) for node in graph.node if node.op_type == "Conv")


def restore(network: nn.Module, layers: Iterator[tuple[Tensor, Tensor]], batch: Tensor) -> None:
    """The export folded each normalisation into its convolution. The statistics of `batch` take them apart again."""
    pending: list[Tensor] = []

    def load(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        if isinstance(layer, nn.BatchNorm2d):
            gain, bias = pending.pop(), pending.pop()
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            state = {"weight": gain * (variance + layer.eps).sqrt(), "bias": bias + gain * mean}
            layer.load_state_dict({**layer.state_dict(), **state, "running_mean": mean, "running_var": variance})
            return
        weight, bias = next(layers)
        if layer.bias is None:
            gain = weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-8) / WEIGHT_SPREAD
            layer.load_state_dict({"weight": weight / gain.view(-1, 1, 1, 1)})
            pending.extend((bias, gain))
        else:
            layer.load_state_dict({"weight": weight, "bias": bias})

    learning = [layer for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    hooks = [layer.register_forward_pre_hook(load) for layer in learning]
    with torch.no_grad():
        network.eval()(batch)
    network.train()
    for hook in hooks:
        hook.remove()

"""The training loop that both networks share: resumable, on one core, with averaged weights."""

import copy
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from material.assets import CACHE

WARM_UP_STEPS = 150
SAVE_EVERY = 250
AVERAGE_DECAY = 0.995
# The usual five would take a fifth of the training time.
NEWTON_SCHULZ_STEPS = 3
# Halves the time of a step on a CPU that has the instructions, and multiplies it on one that has not.
BFLOAT16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def convolution(
    inputs: int,
    outputs: int,
    stride: int | tuple[int, int] = 1,
    kernel: tuple[int, int] = (3, 3),
    padding: tuple[int, int] | None = None,
    spread: int = 1,
) -> nn.Sequential:
    """`spread` is the dilation across."""
    padding = padding or ((kernel[0] - 1) // 2, (kernel[1] - 1) // 2 * spread)
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, spread), bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(True))


class Residual(nn.Module):
    def __init__(self, channels: int, kernel: tuple[int, int] = (3, 3), spread: int = 1) -> None:
        super().__init__()
        self.body = convolution(channels, channels, 1, kernel, spread=spread)

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.body(features)
        return features + change


def recolour(pictures: Tensor) -> Tensor:
    """Swaps the colour channels of a batch in NHWC bytes, which no label depends on."""
    return pictures[..., random.sample(range(3), 3)] if random.random() < 0.5 else pictures


def orthogonalised(update: Tensor) -> Tensor:
    """Muon's Newton-Schulz iteration (Jordan et al., 2024): every direction of an update gets about the same size."""
    matrix = update.flatten(1).to(torch.bfloat16 if BFLOAT16 else torch.float32)
    tall = matrix.shape[0] > matrix.shape[1]
    matrix = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
    for iteration in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        if iteration == 0:  # A tighter bound on the largest singular value, which saves an iteration.
            bound = gram.norm() + 1e-7
            matrix, gram = matrix / bound.sqrt(), gram / bound
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return (matrix.T if tall else matrix).reshape(update.shape).float()


def averaged_weights(name: str) -> dict[str, Tensor]:
    weights: dict[str, Tensor] = torch.load(CACHE / f"{name}.pt")["average"]
    return weights


def train(name: str, network: nn.Module, loss_of: Callable[[int], Tensor], steps: int, rate: float) -> None:
    """Runs to `steps` from any checkpoint. The rate is flat, then falls to nothing over the last 40%."""
    torch.set_num_threads(1)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    learning = {key: p for key, p in network.named_parameters() if p.requires_grad}
    hidden = [p for key, p in learning.items() if p.ndim == 4 and p.shape[1] > 3 and not key.startswith("head")]
    others = [p for p in learning.values() if not any(p is weight for weight in hidden)]
    momenta = [torch.zeros_like(weight) for weight in hidden]
    adam = torch.optim.AdamW(others, rate, (0.9, 0.99), weight_decay=0)
    average, first = copy.deepcopy(network.state_dict()), 0
    checkpoint = CACHE / f"{name}.pt"
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        adam.load_state_dict(saved["adam"])
        average, first = saved["average"], saved["step"]
    losses, started = [], time.process_time()
    for step in range(first + 1, steps + 1):
        random.seed(step)
        now = rate * min(1, step / WARM_UP_STEPS, 0.02 + (steps - step) / (0.4 * steps))
        adam.param_groups[0]["lr"] = now
        with torch.autocast("cpu", enabled=BFLOAT16):
            loss = loss_of(step)
        network.zero_grad()
        torch.autograd.backward(loss)
        if not nn.utils.clip_grad_norm_(network.parameters(), 5).isfinite():
            # Such as a line with more doubled letters than CTC has frames for. One such step would ruin every weight.
            print(f"{name} step {step} skipped: its loss is {loss.item()}", flush=True)
            continue
        adam.step()
        with torch.no_grad():
            for weight, momentum in zip(hidden, momenta, strict=True):
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 0.07)
                size = 0.2 * max(weight.shape[0], weight[0].numel()) ** 0.5  # Makes the step as large as Adam's.
                weight.mul_(1 - now * 0.05).sub_(orthogonalised(weight.grad.lerp(momentum, 0.93)), alpha=now * size)
            for key, value in network.state_dict().items():
                if value.is_floating_point():
                    average[key].lerp_(value, max(1 - AVERAGE_DECAY, 10 / (step + 9)))
        losses.append(loss.item())
        if step % SAVE_EVERY == 0 or step == steps:
            assert all(value.isfinite().all() for value in average.values()), "training has diverged"
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"network": network.state_dict(), "adam": adam.state_dict(), "average": average, "step": step}, partial
            )
            partial.rename(checkpoint)
            print(
                f"{name} step {step}/{steps} loss {np.mean(losses):.4f} after {time.process_time() - started:.0f} s",
                flush=True,
            )
            losses.clear()

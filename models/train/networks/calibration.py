"""How often the exported classifier is right and wrong at each threshold, on held-out icon sets and themes."""

import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from crops.crop import ROLES, UNKNOWN
from networks.classifier import HEADS, POSITIONS, crops

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

THRESHOLDS = (0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
TOGGLES = [ROLES.index(role) for role in ("checkbox", "radio", "switch")]
FIRST_WITH_VALUE = ROLES.index("checkbox")
POSITION_TOLERANCE = 0.08


def odds_of(model: Path, views: Tensor) -> dict[str, Tensor]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    logits = np.concatenate([session.run(None, {"views": part.numpy()})[0] for part in views.split(256)])
    parts = torch.from_numpy(logits).split(list(HEADS.values()), 1)
    return {name: part.softmax(1) for name, part in zip(HEADS, parts, strict=True)}


def _line(name: str, sureness: Tensor, is_right: Tensor, has_answer: Tensor, is_judged: Tensor) -> None:
    """Right answers as a share of the crops that have one, and wrong answers as a share of all that are judged."""
    if has_answer.any():
        said = [(sureness >= threshold) & is_judged for threshold in THRESHOLDS]
        cells = (
            f"{(some & is_right).sum() / has_answer.sum():6.1%} {(some & ~is_right).sum() / is_judged.sum():5.1%}"
            for some in said
        )
        print(f"{name:10}{int(has_answer.sum()):6} |", " |".join(cells))


def report(model: Path, source: str) -> None:
    views, truths = crops(source)
    odds, truth = odds_of(model, views), dict(zip(HEADS, truths.T, strict=True))
    print(f"{source:16} |", " |".join(f"{threshold:12}" for threshold in THRESHOLDS))

    roles, toggle = odds["role"].clone(), odds["role"][:, TOGGLES].sum(1)
    roles[:, TOGGLES[0]], roles[:, TOGGLES[1:]] = toggle, 0
    family = torch.where(torch.isin(truth["role"], torch.tensor(TOGGLES)), TOGGLES[0], truth["role"])
    share, role = roles.max(1)
    _line("role", share * (role >= FIRST_WITH_VALUE), role == family, family >= FIRST_WITH_VALUE, family != UNKNOWN)

    share, icon = odds["icon"].max(1)
    is_square = views[:, 0, 0, 3] == 0
    sureness = share * roles[:, :FIRST_WITH_VALUE].sum(1) * (icon > 0)
    _line("icon", sureness, icon == truth["icon"], truth["icon"] > 0, is_square & (truth["icon"] != UNKNOWN))

    for name in ("checked", "selected", "disabled"):
        (share, state), is_known = odds[name].max(1), truth[name] != UNKNOWN
        if name == "checked":
            _line(name, share * (toggle >= 0.9), state == truth[name], is_known, is_known)
        else:
            _line(name, share * state, state == truth[name], truth[name] == 1, is_known)

    steps = torch.linspace(0, 1, POSITIONS)
    near = odds["position"] * ((steps - steps[odds["position"].argmax(1), None]).abs() <= 0.1)
    error, is_known = ((near @ steps) / near.sum(1) - truth["position"]).abs(), truth["position"] != UNKNOWN
    _line("position", near.sum(1), error <= POSITION_TOLERANCE, is_known, is_known)

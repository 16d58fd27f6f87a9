"""Writes a trained network as 8-bit ONNX."""

import itertools
import json
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from crops.crop import ROLES
from drawing.faulty_lines import FAULTY_LINES
from drawing.lines import LINES, WORLD_LINES
from material import world_words
from material.assets import CACHE
from material.meanings import MEANINGS
from material.words import ALPHABET
from networks import classifier, detector, inspector, recogniser, world_recogniser
from networks.training import averaged_weights

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from onnxruntime import quantization

CALIBRATION_BATCHES = 48


class Feed(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, name: str, batches: Iterator[Tensor]) -> None:
        self.inputs = ({name: batch.contiguous().numpy()} for batch in itertools.islice(batches, CALIBRATION_BATCHES))

    def get_next(self) -> dict[str, Any] | None:
        return next(self.inputs, None)


class SplitHead(nn.Module):
    """Cores and edges differ in range, so each gets its own output and with it its own 8-bit scale."""

    def __init__(self, network: detector.Detector) -> None:
        super().__init__()
        head, self.body = network.head, network
        self.body.add_module("head", nn.Identity())
        self.parts = nn.ModuleList()
        for channels in ([0, 5], [1, 2, 3, 4, 6, 7, 8, 9]):
            part = nn.Conv2d(head.in_channels, len(channels), 1)
            part.load_state_dict({key: value[channels] for key, value in head.state_dict().items()})
            self.parts.append(part)
        # The reader hands over RGBA as it is, four pixels to a column. The first layer is the same sum over 16
        # channels, which the runtime computes several times as fast as over 4.
        stem = next(module for module in network.modules() if isinstance(module, nn.Conv2d))
        wide = nn.functional.pad(stem.weight, (2, 2, 0, 0, 0, 1)).unflatten(3, (3, 4))
        stem.weight = nn.Parameter(wide.permute(0, 4, 1, 2, 3).flatten(1, 2))
        stem.stride, stem.padding = (4, 1), (2, 1)

    def forward(self, pixels: Tensor) -> list[Tensor]:
        features = self.body(pixels.permute(0, 3, 1, 2))
        return [part(features).permute(0, 2, 3, 1) for part in self.parts]


def _quantised(
    network: nn.Module, name: str, batches: Iterator[Tensor], axes: dict[int, str], outputs: list[str]
) -> onnx.ModelProto:
    exact, small = CACHE / f"{name}-float.onnx", CACHE / f"{name}-int8.onnx"
    torch.onnx.export(
        network.eval(),
        (next(batches),),
        exact,
        input_names=[name],
        output_names=outputs,
        dynamic_axes={name: axes},
        opset_version=17,
        dynamo=False,
    )
    quantization.quantize_static(
        *(exact, small, Feed(name, batches)),
        op_types_to_quantize=["Conv", "Relu", "Add", "Resize", "Transpose"],
        nodes_to_exclude={"line": ["/head/Conv", "/Transpose", "/Transpose_1"], "views": ["/head/Conv"]}.get(name, []),
        per_channel=True,
        # Without VNNI, x86 multiplies in pairs that overflow 16 bits unless weights keep to 7.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        extra_options={
            "ForceQuantizeNoInputCheck": True,
            "CalibMovingAverage": True,
            "CalibMovingAverageConstant": 0.1,
        },
    )
    return onnx.load(small)


def _take_bytes(model: onnx.ModelProto) -> None:
    """The input is quantised in steps of 1/255, so pixels can skip that step and go in as bytes."""
    graph, name = model.graph, model.graph.input[0].name
    first = next(node for node in graph.node if name in node.input)
    scale = next(numpy_helper.to_array(tensor) for tensor in graph.initializer if tensor.name == first.input[1])
    assert first.op_type == "QuantizeLinear" and np.isclose(scale, 1 / 255)
    first.CopyFrom(helper.make_node("Identity", [name], first.output))
    graph.input[0].type.tensor_type.elem_type = TensorProto.UINT8


def export_detector(folder: Path) -> None:
    random.seed(0)
    network = detector.Detector()
    network.load_state_dict(averaged_weights("detector"))
    crops = (
        np.concatenate([detector.crop(sample, 256, 256)[0] for sample in group])
        for group in itertools.batched(detector.samples("drawn"), 4)
    )
    opaque = (
        torch.from_numpy(np.pad(pixels, ((0, 0), (0, 0), (0, 1)), constant_values=255))[None] / 255 for pixels in crops
    )
    packed = (pixels.unflatten(2, (-1, 4)).flatten(3) for pixels in opaque)
    model = _quantised(SplitHead(network), "pixels", packed, {1: "height", 2: "width"}, ["cores", "edges"])
    _take_bytes(model)
    onnx.save(model, folder / "detector.onnx")


def export_classifier(folder: Path) -> None:
    random.seed(0)
    network = classifier.Classifier()
    network.load_state_dict(averaged_weights("classifier"))
    batches = (classifier.batch()[0][::4] for _ in itertools.count())
    model = _quantised(network, "views", batches, {0: "count"}, ["logits"])
    _take_bytes(model)
    onnx.save(model, folder / "classifier.onnx")
    steps = [str(step / (classifier.POSITIONS - 1)) for step in range(classifier.POSITIONS)]
    states = {name: ["no", "yes"] for name in ("checked", "selected", "disabled")}
    card = {"role": ROLES, "icon": MEANINGS, **states, "position": steps}
    (folder / "classifier.json").write_text(json.dumps(card, indent=2) + "\n")


def export_recogniser(folder: Path) -> None:
    random.seed(0)
    network = recogniser.Recogniser()
    network.load_state_dict(averaged_weights("recogniser"))
    lines = (recogniser.as_batch(group, False) for group in recogniser.batches(LINES))
    onnx.save(_quantised(network, "line", lines, {0: "count", 3: "width"}, ["logits"]), folder / "recogniser.onnx")
    (folder / "recogniser.json").write_text(json.dumps({"alphabet": ALPHABET}, ensure_ascii=False, indent=2) + "\n")


def export_world(folder: Path) -> None:
    random.seed(0)
    network = world_recogniser.WorldRecogniser()
    network.load_state_dict(averaged_weights("world"))
    lines = (recogniser.as_batch(group[:8], False) for group in recogniser.batches(WORLD_LINES))
    onnx.save(_quantised(network, "line", lines, {0: "count", 3: "width"}, ["logits", "han"]), folder / "world.onnx")
    card = {"alphabet": world_words.ALPHABET, "han": world_words.han()}
    (folder / "world.json").write_text(json.dumps(card, ensure_ascii=False, indent=2) + "\n")


def export_inspector(folder: Path) -> None:
    random.seed(0)
    network = inspector.Inspector()
    network.load_state_dict(averaged_weights("inspector"))
    lines = (inspector.as_batch(group[:8], False) for group in recogniser.batches(FAULTY_LINES))
    onnx.save(_quantised(network, "line", lines, {0: "count", 3: "width"}, ["logits"]), folder / "inspector.onnx")

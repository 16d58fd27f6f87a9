"""Rebuilds a shipped model from fixed seeds, on one core. Usage: python build.py MODEL

Every stage keeps its result in the cache, so a build that was stopped goes on where it was.
"""

import argparse
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crops import painted, rendered
from crops.crop import CROPS
from drawing import faulty_lines, lines, screens
from drawing.scene import SCENES
from material import assets, pairs
from networks import calibration, classifier, detector, export, inspector, recogniser, world_recogniser
from rendering import chromium, toolkit

# For each model: where its shards go, what makes one, and how many there are.
SHARDS: dict[str, list[tuple[Path, Callable[[int], None], int]]] = {
    "detector": [
        (SCENES / "drawn", screens.make_shard, 30),
        (SCENES / "pages", chromium.make_shard, 4),
        (SCENES / "toolkit", toolkit.make_shard, 5),
    ],
    "recogniser": [(lines.LINES, partial(lines.make_shard, lines.LINES), 24)],
    "world": [(lines.WORLD_LINES, partial(lines.make_shard, lines.WORLD_LINES), 40)],
    "inspector": [(faulty_lines.FAULTY_LINES, faulty_lines.make_shard, 16)],
    "classifier": [
        (CROPS / "painted-train", partial(painted.make_shard, "train"), 44),
        (CROPS / "painted-unseen", partial(painted.make_shard, "unseen"), 1),
        (CROPS / "rendered-train", partial(rendered.make_shard, "train"), 7),
        (CROPS / "rendered-unseen", partial(rendered.make_shard, "unseen"), 4),
    ],
}
STEPS = {"detector": 15_900, "recogniser": 17_250, "world": 17_000, "classifier": 20_000, "inspector": 14_000}
TRAIN = {
    "detector": detector.main,
    "recogniser": recogniser.main,
    "world": world_recogniser.main,
    "classifier": classifier.main,
    "inspector": inspector.main,
}
EXPORT = {
    "detector": export.export_detector,
    "recogniser": export.export_recogniser,
    "world": export.export_world,
    "classifier": export.export_classifier,
    "inspector": export.export_inspector,
}
INSTALL_DEADLINE_S = 1800


def gather_material() -> None:
    if not assets.NPM.exists():
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=assets.HERE, check=True, timeout=INSTALL_DEADLINE_S)
    assets.unpack_all()
    icons = assets.CACHE / "icons"
    if not icons.exists():
        unfinished = icons.with_suffix(".partial")
        command = ["node", "--import", "tsx", "material/icons.ts", str(unfinished)]
        subprocess.run(command, cwd=assets.HERE, check=True, timeout=INSTALL_DEADLINE_S)
        unfinished.rename(icons)


def make_data(model: str) -> None:
    for folder, make_shard, count in SHARDS[model]:
        for shard in range(count):
            if not any((folder / f"{shard:03}{suffix}").exists() for suffix in (".pickle", ".npz")):
                make_shard(shard)
                print(f"{folder.name} {shard + 1}/{count}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=list(STEPS))
    parser.add_argument("--steps", type=int, help="fewer than usual give a quick trial")
    parser.add_argument("--output", type=Path, default=assets.MODELS, help="the folder to write to")
    parser.add_argument("--start", type=Path, help="an exported model to go on from, in place of random weights")
    options = parser.parse_args()
    gather_material()
    make_data(options.model)
    TRAIN[options.model](options.steps or STEPS[options.model], options.start)
    EXPORT[options.model](options.output)
    if options.model == "recogniser":
        pairs.write_korean(options.output)
    if options.model == "world":
        pairs.write_world(options.output)
    if options.model == "classifier":
        for source in ("painted-unseen", "rendered-unseen"):
            calibration.report(options.output / "classifier.onnx", source)


if __name__ == "__main__":
    main()

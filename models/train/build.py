"""Rebuilds a shipped model from fixed seeds, on one core. Usage: python build.py detector|recogniser

Every stage keeps its result in the cache, so a build that was stopped goes on where it was.
"""

import argparse
import subprocess
from collections.abc import Callable
from pathlib import Path

from drawing import lines, screens
from drawing.scene import SCENES
from material import assets, syllables
from networks import detector, export, recogniser
from rendering import chromium, toolkit

# For each model: where its shards go, what makes one, and how many there are.
SHARDS: dict[str, list[tuple[Path, Callable[[int], None], int]]] = {
    "detector": [
        (SCENES / "drawn", screens.make_shard, 30),
        (SCENES / "pages", chromium.make_shard, 4),
        (SCENES / "toolkit", toolkit.make_shard, 5),
    ],
    "recogniser": [(lines.LINES, lines.make_shard, 24)],
}
STEPS = {"detector": 15_900, "recogniser": 17_250}
INSTALL_DEADLINE_S = 1800


def gather_material() -> None:
    if not assets.NPM.exists():
        subprocess.run(["npm", "ci", "--ignore-scripts"], cwd=assets.HERE, check=True, timeout=INSTALL_DEADLINE_S)
    assets.unpack_all()
    icons = assets.CACHE / "icons"
    if not icons.exists():
        partial = icons.with_suffix(".partial")
        command = ["node", "--import", "tsx", "material/icons.ts", str(partial)]
        subprocess.run(command, cwd=assets.HERE, check=True, timeout=INSTALL_DEADLINE_S)
        partial.rename(icons)


def make_data(model: str) -> None:
    for folder, make_shard, count in SHARDS[model]:
        for shard in range(count):
            if not (folder / f"{shard:03}.pickle").exists():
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
    is_detector = options.model == "detector"
    (detector.main if is_detector else recogniser.main)(options.steps or STEPS[options.model], options.start)
    (export.export_detector if is_detector else export.export_recogniser)(options.output)
    if not is_detector:
        syllables.write_syllable_pairs(options.output)


if __name__ == "__main__":
    main()

"""Where the training material lies, and the Debian packages that it is unpacked from."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODELS = HERE.parent
CACHE = Path(os.environ.get("TAPSIGHT_TRAIN_CACHE", MODELS.parent / ".cache" / "train"))
NPM = HERE / "node_modules"
DEBIAN = CACHE / "debian"

# No game that the benchmarks score may be listed here, nor a font that one of them uses (DejaVu is Neverball's).
ART_PACKAGES = [
    "caveexpress-data",
    "colobot-common-textures",
    "crawl-tiles-data",
    "enigma-data",
    "fillets-ng-data",
    "flare-game",
    "freeciv-data",
    "freeorion-data",
    "hedgewars-data",
    "lincity-ng-data",
    "mate-backgrounds",
    "micropolis-data",
    "teeworlds-data",
    "unknown-horizons",
    "warmux-data",
    "xmoto-data",
]
ICON_PACKAGES = ["famfamfam-silk", "oxygen-icon-theme", "tango-icon-theme"]
FONT_PACKAGES = [
    "fonts-aenigma",
    "fonts-baekmuk",
    "fonts-dustin",
    "fonts-nanum",
    "fonts-nanum-extra",
    "fonts-unfonts-core",
    "fonts-wine",
    "xfonts-100dpi",
    "xfonts-75dpi",
    "xfonts-base",
    "xfonts-terminus",
]
WORD_PACKAGES = ["hunspell-ko", "libgtk-3-common", "libreoffice-l10n-ko", "wamerican"]


def unpack(package: str) -> None:
    """Unpacks without installing, so that it needs no root and leaves the system alone."""
    folder = DEBIAN / package
    if folder.exists():
        return
    DEBIAN.mkdir(parents=True, exist_ok=True)
    subprocess.run(["apt-get", "download", "-qq", package], cwd=DEBIAN, check=True)
    archive = next(DEBIAN.glob(f"{package}_*.deb"))
    partial = DEBIAN / f"{package}.partial"
    subprocess.run(["dpkg-deb", "-x", archive, partial], check=True)
    partial.rename(folder)
    archive.unlink()


def files_of(packages: list[str], *suffixes: str) -> list[Path]:
    found = (path for package in packages for path in (DEBIAN / package).rglob("*"))
    return sorted(path for path in found if path.name.lower().endswith(suffixes) and not path.is_symlink())


if __name__ == "__main__":
    for name in FONT_PACKAGES + WORD_PACKAGES + ICON_PACKAGES + ART_PACKAGES:
        unpack(name)

"""Where the training material lies, and the Debian packages that it is unpacked from."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
MODELS = HERE.parent
CACHE = Path(os.environ.get("TAPSIGHT_TRAIN_CACHE", MODELS.parent / ".cache" / "train"))
NPM = HERE / "node_modules"
DEBIAN = CACHE / "debian"
DEADLINE_S = 1800

# No game that the benchmarks score may be listed here, nor a font that one of them uses (DejaVu is Neverball's).
ART_PACKAGES = [
    "caveexpress-data",
    "colobot-common-textures",
    "crawl-tiles-data",
    "endless-sky-data",
    "enigma-data",
    "fillets-ng-data",
    "flare-game",
    "freeciv-data",
    "freecol",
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
    "fonts-droid-fallback",
    "fonts-dseg",
    "fonts-dustin",
    "fonts-horai-umefont",
    "fonts-motoya-l-cedar",
    "fonts-motoya-l-maruberi",
    "fonts-nanum",
    "fonts-nanum-extra",
    "fonts-noto-core",
    "fonts-unfonts-core",
    "fonts-wine",
    "xfonts-100dpi",
    "xfonts-75dpi",
    "xfonts-base",
    "xfonts-terminus",
]
# For the scripts that are noticed and not read.
UNREAD_FONT_PACKAGES = [
    "culmus",
    "fonts-deva-extra",
    "fonts-kacst",
    "fonts-lohit-deva",
    "fonts-nakula",
    "fonts-sahadeva",
]
UNREAD_FONT_PACKAGES += [
    f"fonts-tlwg-{name}-ttf" for name in ("garuda", "kinnari", "laksaman", "purisa", "sawasdee", "umpush")
]
# Every file of these is tried, and kept if PP-OCR can read it.
DISPLAY_FONT_PACKAGES = [
    f"fonts-{name}"
    for name in """
    alee amiga apropal averia-sans-gwf bajaderka beteckna blankenburg breip bwht cherrybomb engadget eurofurence f500
    fantasma femkeklaver ferrite-core havana humor-sans isabella klaudia-berenika leckerli-one lexi-gulim lexi-saebom
    linuxlibertine monofur naver-d2coding ocr-a okolaks radisnoir rampart reggae rocknroll rufscript sixtyfour sjfonts
    solide-mirage staypuft stick summersby tomsontalks train tuffy ubuntu-title unfonts-extra urw-base35 woowa-bm
    """.split()  # noqa: SIM905
]
THEME_PACKAGES = ["breeze-gtk-theme", "greybird-gtk-theme", "materia-gtk-theme", "numix-gtk-theme", "yaru-theme-gtk"]
# What only the classifier's crops are drawn with.
NAMED_ICON_PACKAGES = ["elementary-xfce-icon-theme", "gnome-icon-theme", "lxde-icon-theme", "mate-icon-theme"]
MORE_THEME_PACKAGES = ["arc-theme", "blackbird-gtk-theme", "mate-themes"]
QT_STYLE_PACKAGES = [
    f"qt5-style-{name}" for name in ("kvantum", "plugin-cleanlooks", "plugin-motif", "plugin-plastique")
]
SKIN_PACKAGES = ["qt5-style-kvantum-themes", "tcl-ttkthemes"]
WORD_PACKAGES = [
    "aisleriot",
    "edict",
    "evolution-common",
    "gimp-data",
    "gnome-control-center-data",
    "gnome-shell-common",
    "gnome-software-common",
    "hunspell-ko",
    "libgtk-3-common",
    "libreoffice-l10n-ja",
    "libreoffice-l10n-ko",
    "nautilus-data",
    "vlc-l10n",
    "wamerican",
    "warzone2100-data",
]


def unpack(package: str) -> None:
    """Unpacks without installing, so that it needs no root and leaves the system alone."""
    folder = DEBIAN / package
    if folder.exists():
        return
    DEBIAN.mkdir(parents=True, exist_ok=True)
    subprocess.run(["apt-get", "download", "-qq", package], cwd=DEBIAN, check=True, timeout=DEADLINE_S)
    archive = next(DEBIAN.glob(f"{package}_*.deb"))
    partial = DEBIAN / f"{package}.partial"
    subprocess.run(["dpkg-deb", "-x", archive, partial], check=True, timeout=DEADLINE_S)
    partial.rename(folder)
    archive.unlink()


def files_of(packages: list[str], *suffixes: str) -> list[Path]:
    found = (path for package in packages for path in (DEBIAN / package).rglob("*"))
    return sorted(path for path in found if path.name.lower().endswith(suffixes) and not path.is_symlink())


def unpack_all() -> None:
    for name in FONT_PACKAGES + DISPLAY_FONT_PACKAGES + THEME_PACKAGES + WORD_PACKAGES + ICON_PACKAGES + ART_PACKAGES:
        unpack(name)
    for name in NAMED_ICON_PACKAGES + MORE_THEME_PACKAGES + QT_STYLE_PACKAGES + SKIN_PACKAGES + UNREAD_FONT_PACKAGES:
        unpack(name)

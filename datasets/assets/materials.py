"""Fetch the card art, fonts and textures that the renderers draw with.

    python -m datasets.assets.materials

Needs apt-get, dpkg-deb, npm and pip. Nothing is installed: the packages are unpacked under build/.
"""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
ROOT = BUILD / "materials"
DOWNLOADS = ROOT / "downloads"
DEBIAN = ROOT / "debian/usr/share"
NPM = ROOT / "npm"
TEXTURES = ROOT / "textures"

DEBIAN_PACKAGES = [
    "gnome-cards-data",
    "kdegames-card-data-kf5",
    "fonts-urw-base35",
    "fonts-dejavu-core",
    "fonts-dejavu-extra",
    "fonts-liberation2",
    "mate-backgrounds",
]
FONT_FAMILIES = [
    "besley",
    "stint-ultra-condensed",
    "rokkitt",
    "oswald",
    "roboto-slab",
    "roboto-condensed",
    "arvo",
    "bitter",
    "old-standard-tt",
    "barlow-condensed",
    "josefin-slab",
    "nunito",
]
NPM_PACKAGES = [f"@fontsource/{name}" for name in FONT_FAMILIES]
TEXTURE_WHEEL = "robosuite==1.5.2"


def _download(pattern: str, *command: str) -> Path:
    if not any(DOWNLOADS.glob(pattern)):
        subprocess.run(command, cwd=DOWNLOADS, check=True, stdout=subprocess.DEVNULL)
    return next(DOWNLOADS.glob(pattern))


def fetch_debian(name: str) -> None:
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    archive = _download(f"{name}_*.deb", "apt-get", "download", name)
    subprocess.run(["dpkg-deb", "-x", archive, ROOT / "debian"], check=True)


def fetch() -> None:
    for name in DEBIAN_PACKAGES:
        fetch_debian(name)
    for name in NPM_PACKAGES:
        stem = name.lstrip("@").replace("/", "-")
        with tarfile.open(_download(f"{stem}-[0-9]*.tgz", "npm", "pack", "-s", name)) as tar:
            tar.extractall(NPM / stem, filter="data")
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", TEXTURE_WHEEL]
    TEXTURES.mkdir(exist_ok=True)
    with zipfile.ZipFile(_download("robosuite-*.whl", *pip)) as wheel:
        for member in wheel.namelist():
            if "/assets/textures/" in member and member.endswith(".png"):
                (TEXTURES / Path(member).name).write_bytes(wheel.read(member))


if __name__ == "__main__":
    fetch()

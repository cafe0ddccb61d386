"""Open photos as cameras and apps save them, and save pictures beside them."""

import io
import warnings
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.text_file import cannot
from vision.sources.errors import refusal

MOST_PIXELS = 100_000_000
_JPEG_END = b"\xff\xd9"
# Bytes that would be decoded as picture, with each of the eight restart markers between them.
_JPEG_FILLING = b"".join(b"\xa5" * 32 + bytes([0xFF, 0xD0 + at % 8]) for at in range(16))


def _opened(file: IO[bytes]) -> Image.Image:
    try:
        return Image.open(file)
    except UnidentifiedImageError:
        # Loading the HEIC library takes a while, so only a photo that may need it waits for it.
        import pillow_heif

        pillow_heif.register_heif_opener()
        return Image.open(file)


def _loaded(photo: Image.Image, file: IO[bytes]) -> Image.Image:
    """Some cameras and apps leave out a JPEG's end marker, and the picture is whole without it."""
    try:
        photo.load()
    except OSError:
        if photo.format not in ("JPEG", "MPO"):
            raise
        file.seek(0)
        data = file.read().removesuffix(b"\xff")
        # Nothing else is missing if what is put before the marker changes no pixel.
        photo, filled = (
            Image.open(io.BytesIO(data + more + _JPEG_END)) for more in (b"", _JPEG_FILLING)
        )
        if photo.tobytes() != filled.tobytes():
            raise
    return photo


def _in_colour(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith(("I", "F")):
        # Scanners and raw converters put 10, 12 or 16 bits into such a file, and do not say which.
        levels = np.asarray(photo)
        gain = 255 / max(float(levels.max()), 1e-6)
        return Image.fromarray(cv2.convertScaleAbs(levels.astype(np.float32), alpha=gain)).convert(
            "RGB"
        )
    if photo.has_transparency_data:
        ground = Image.new("RGBA", photo.size, "grey")
        photo = Image.alpha_composite(ground, photo.convert("RGBA"))
    return photo.convert("RGB")


def open_photo(path: Path) -> np.ndarray:
    """The photo, turned upright, in OpenCV's colour order."""
    too_large = refusal("large-image", path=path, most=MOST_PIXELS // 1_000_000)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if not file.peek(1):
                raise refusal("empty", path=path)
            try:
                photo = _opened(file)
                if photo.width * photo.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                upright = _in_colour(ImageOps.exif_transpose(_loaded(photo, file)))
            except Image.DecompressionBombError:
                raise too_large from None
            except UnidentifiedImageError:
                raise refusal("no-image", path=path) from None
            except (OSError, EOFError, RuntimeError, SyntaxError, ValueError):
                raise refusal("damaged-image", path=path) from None
    except OSError as error:
        raise cannot("read", path, error) from None
    return cv2.cvtColor(np.asarray(upright), cv2.COLOR_RGB2BGR)


def save_beside_others(picture: np.ndarray, folder: Path, stem: str) -> Path:
    """Write a JPEG under a name that is still free, so that no photo is ever overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path, number = folder / f"{stem}.jpg", 1
        while path.exists():
            number += 1
            path = folder / f"{stem}-{number}.jpg"
        path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    except OSError as error:
        raise cannot("write", folder, error) from None
    return path

import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from datasets.assets.printed_deck import cut_out
from referee import InputError
from referee.deck_file import NUMBERS, DeckFile
from vision.reading.table_reader import TableReader
from vision.sources.photos import open_photo

# For each EXIF orientation, what the camera did to the upright picture.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def table():
    picture = np.full((480, 640, 3), (50, 100, 30), np.uint8)
    for at, (front, _) in enumerate(cut_out({17: "circle", 35: "square"}).values()):
        picture[60:276, 80 + 200 * at : 220 + 200 * at] = cv2.resize(front, (140, 216))
    return picture


@pytest.fixture
def photo(table):
    return Image.fromarray(table[..., ::-1])


def is_like(picture, expected):
    return picture.shape == expected.shape and cv2.absdiff(picture, expected).mean() < 5


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


@pytest.mark.parametrize("orientation", STORED_AS)
@pytest.mark.parametrize("suffix", ["jpg", "webp"])
def test_exif_rotation(orientation, suffix, photo, table, tmp_path):
    path = tmp_path / f"a.{suffix}"
    photo.transpose(STORED_AS[orientation]).save(path, exif=turned(orientation))
    assert is_like(open_photo(path), table)


@pytest.mark.parametrize("orientation", [1, 6])
def test_heic_is_turned_once(orientation, photo, table, tmp_path):
    stored = photo.transpose(STORED_AS[6]) if orientation == 6 else photo
    heif = pillow_heif.from_bytes("RGB", stored.size, stored.tobytes())
    heif.save(path := tmp_path / "IMG_0001.HEIC", quality=70, exif=turned(orientation))
    assert is_like(open_photo(path), table)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.webp", "RGB"), ("a.bmp", "RGB"), ("a.png", "P"), ("a.jpg", "CMYK"), ("a.tif", "RGB")],
)
def test_other_formats(name, mode, photo, table, tmp_path):
    (photo.quantize() if mode == "P" else photo.convert(mode)).save(tmp_path / name)
    assert is_like(open_photo(tmp_path / name), table)


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("gain", [1, 16, 257])
def test_grey_of_8_12_and_16_bits(gain, suffix, photo, tmp_path):
    grey = np.asarray(photo.convert("L"))
    levels = grey if gain == 1 else grey.astype(np.uint16) * gain
    Image.fromarray(levels).save(path := tmp_path / f"a.{suffix}")
    assert is_like(open_photo(path), cv2.merge([grey] * 3))


def test_colour_of_16_bits(table, tmp_path):
    (path := tmp_path / "a.png").write_bytes(cv2.imencode(".png", table * np.uint16(257))[1])
    assert is_like(open_photo(path), table)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparent_parts_become_a_plain_table(mode, photo, tmp_path):
    photo = photo.convert(mode)
    photo.putalpha(photo.getchannel(0).point(lambda level: 255 * (level > 128)))
    photo.save(path := tmp_path / "a.png")
    picture = open_photo(path)
    assert (picture[400:] == 128).all() and picture[60:276, 80:220].mean() > 180


def test_a_turned_photo_with_umlauts_and_spaces_in_its_path_is_read(photo, tmp_path):
    (folder := tmp_path / "Schöne Grüße").mkdir()
    photo.transpose(STORED_AS[8]).save(path := folder / "Küche 1.JPG", exif=turned(8))
    cards = TableReader(DeckFile(NUMBERS)).read(open_photo(path))
    assert [seen.card for seen in cards] == ["17", "35"]


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_over_100_megapixels_is_refused_by_the_header_alone(side, tmp_path):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(InputError, match="more than 100 megapixels"):
        open_photo(path)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "heic"])
def test_a_cut_off_photo_is_named(suffix, photo, tmp_path):
    pillow_heif.register_heif_opener()
    photo.save(path := tmp_path / f"half.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=f"half.{suffix} is"):
        open_photo(path)


@pytest.mark.parametrize("kind", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_without_its_end_marker_is_read_and_a_shorter_one_is_not(kind, photo, tmp_path):
    photo.transpose(STORED_AS[6]).save(path := tmp_path / "a.jpg", exif=turned(6), **kind)
    data, whole = path.read_bytes(), open_photo(path)
    for missing in (1, 2):
        path.write_bytes(data[:-missing])
        assert np.array_equal(open_photo(path), whole)
    restart = data.rfind(b"\xff\xd3") if b"\xff\xd3" in data else len(data) // 3
    for length in (len(data) - 60, restart):
        path.write_bytes(data[:length])
        with pytest.raises(InputError, match="cut-off"):
            open_photo(path)

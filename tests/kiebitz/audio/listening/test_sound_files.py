import av
import numpy as np
import pytest

from kiebitz.audio.listening.sound_files import RATE, read_blocks, read_clip
from referee import InputError


def write(path, codec, rate, layout="mono", seconds=1.0, late=None):
    """A tone. With `late`, a video whose sound starts so many seconds after its picture."""
    with av.open(str(path), "w") as file:
        audio = file.add_stream(codec, rate=rate, layout=layout)
        if late is not None:
            video = file.add_stream("mjpeg", rate=10, width=32, height=32, pix_fmt="yuvj420p")
            file.mux([*video.encode(av.VideoFrame(32, 32, "yuvj420p")), *video.encode(None)])
        tone = 0.3 * np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * 440 / rate)
        frame = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = rate, round((late or 0) * rate)
        file.mux([*audio.encode(frame), *audio.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_u8", 8000, "mono"),
        ("grüße an.WAV", "pcm_s24le", 44100, "stereo"),
        ("a.wav", "pcm_f32le", 96000, "5.1"),
        ("a.flac", "flac", 22050, "mono"),
    ],
)
def test_any_rate_depth_and_layout_reads_alike(tmp_path, name, codec, rate, layout):
    sound = read_clip(write(tmp_path / name, codec, rate, layout))
    assert abs(len(sound) - RATE) < 50
    assert np.abs(np.fft.rfft(sound, RATE)).argmax() == 440


def test_sound_that_starts_late_stays_in_step_with_the_picture(tmp_path):
    sound = np.concatenate(list(read_blocks(write(tmp_path / "a.mkv", "flac", RATE, late=2))))
    assert np.flatnonzero(np.abs(sound) > 0.1)[0] / RATE == pytest.approx(2, abs=0.02)


def test_a_cut_off_file_gives_what_is_there(tmp_path):
    path = write(tmp_path / "a.wav", "pcm_s16le", RATE)
    path.write_bytes(path.read_bytes()[: RATE + 1])
    assert len(read_clip(path)) == pytest.approx(RATE / 2, rel=0.2)


def test_bad_files_name_the_cause(tmp_path):
    (tmp_path / "text.wav").write_text("no sound")
    write(tmp_path / "long.wav", "pcm_u8", 8000, seconds=61)
    causes = {
        "text.wav": "cannot be read",
        "long.wav": "longer",
        "no.wav": "not exist",
        "": "folder",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_clip(tmp_path / name)

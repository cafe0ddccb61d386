import av
import cv2
import numpy as np
import pytest

from vision.sources.frames import Frame


@pytest.mark.parametrize("kind", ["yuv420p", "yuv420p10le", "yuv422p10le", "rgb24"])
def test_a_reduced_frame_has_the_pictures_colours(kind):
    picture = cv2.resize(
        np.random.default_rng(0).integers(30, 220, (4, 7, 3), np.uint8), (642, 360)
    )
    frame = av.VideoFrame.from_ndarray(picture, format="bgr24").reformat(format=kind)
    assert np.abs(Frame.of_video(0, frame).picture.astype(int) - picture).mean() < 3
    reduced = Frame.of_video(0, frame).reduced(0.4)
    assert np.abs(reduced.astype(int) - cv2.resize(picture, reduced.shape[1::-1])).mean() < 3

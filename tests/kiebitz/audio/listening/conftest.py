import shutil

import pytest

from kiebitz.audio.listening import installation

# Without the extra, only the tests of that very case can be imported.
collect_ignore_glob = [] if installation.has_extra() else ["test_[!w]*.py"]


@pytest.fixture(scope="session")
def models():
    if not installation.has_model():
        pytest.skip(f"needs the speech model: {installation.DOWNLOAD}")
    if not (shutil.which("flite") and shutil.which("espeak-ng")):
        pytest.skip("needs the speakers flite and espeak-ng")
    return installation.model_folder().parent


@pytest.fixture(scope="session")
def ear(models):
    from kiebitz.audio.listening.ear import open_ear

    return open_ear("en")

"""Nothing leaves the computer, and nothing marks it."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.streams import mjpeg_server
from vision.telemetry import SWITCHES

# ONNX Runtime keeps quiet by itself where it finds one of these, which would prove nothing.
QUIETING = {*SWITCHES, "CI", "GITHUB_ACTIONS", "ORT_RUNNING_UNIT_TESTS"}


def as_at_home(env):
    return {name: value for name, value in env.items() if name not in QUIETING}


@pytest.mark.parametrize(
    "package", ["vision", "kiebitz", "datasets", "models", "benchmarks", "tests"]
)
def test_each_package_switches_telemetry_off_before_anything_loads(package):
    program = f"import os, sys, {package}; assert 'onnxruntime' not in sys.modules; "
    program += "print(os.environ['ORT_DISABLE_TELEMETRY'], os.environ['YOLO_OFFLINE'])"
    env = as_at_home(os.environ) | {"ORT_DISABLE_TELEMETRY": "0"}
    said = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=env, text=True)
    assert said.split() == ["1", "true"]


@pytest.fixture
def traced(kiebitz, tmp_path_factory):
    """Runs a command, and gives each address that it or its libraries connected or sent to."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    log = tmp_path_factory.mktemp("trace") / "log"
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    kiebitz.words[:0] = "strace", "-f", "--seccomp-bpf", "-s", "0", "-e", calls, "-o", str(log)
    kiebitz.env = {
        name: value
        for name, value in as_at_home(kiebitz.env).items()
        if not (name.startswith("XDG_") or "proxy" in name.casefold())
    }

    def run(*arguments):
        done = kiebitz(*arguments)
        return done, re.findall(r"AF_INET6?, sin6?_port=htons\((\d+)\)", log.read_text())

    return run


def test_a_whole_game_connects_nowhere_and_writes_no_device_identity(traced, kiebitz):
    done, ports = traced("demo", "--mute")
    assert (done.returncode, " wins" in done.stdout, ports) == (0, True, [])
    written = [
        path.relative_to(kiebitz.folder) for path in kiebitz.folder.rglob("*") if path.is_file()
    ]
    assert [path for path in written if "kiebitz" not in path.parts] == []


def test_the_trace_sees_a_connection_that_a_library_makes(traced):
    with mjpeg_server() as host:
        _, ports = traced("play", "schnauz", "--players", "A,B", "--source", f"http://{host}/")
    assert set(ports) == {host.split(":")[1]}

"""Set Kiebitz up in .venv, with the locked versions, and run it.

python3 run.py demo      any kiebitz command
python3 run.py test      the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    lock = ROOT / "requirements.lock"
    wanted = hashlib.sha256(lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up, once. This takes a minute.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    install = ["-m", "pip", "install", "--quiet", "-c", lock.name, "-e", f".{extras}"]
    if subprocess.run([PYTHON, *install], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The set-up failed; pip's message is above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        set_up("[dev,listen]")
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    set_up("[listen]" if {"--listen", "hear", "download-speech-model"} & set(arguments) else "")
    process = subprocess.Popen([PYTHON, "-P", "-m", "kiebitz", *arguments])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            continue  # Kiebitz gets Ctrl-C too, and saves the game before it ends.


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Kiebitz needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))

"""The released code, taken from git, so that tests can make a workspace as its users did."""

import io
import os
import subprocess
import tarfile

from commands import ROOT

COMMIT = "b0e11ae"


def unpack_release(folder):
    """The environment in which commands run the release's code, or None without git's history."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    (folder / "src/speechsyntax/COMMIT").write_text(COMMIT)
    return os.environ | {"PYTHONPATH": str(folder / "src")}

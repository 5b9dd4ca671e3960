"""Build hook: a wheel remembers its commit, so that results made from it can name their code."""

import subprocess
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordCommit(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if version == "editable" or not Path(self.root, ".git").exists():
            return
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        commit = subprocess.run(command, cwd=self.root, capture_output=True, text=True).stdout
        self.scratch = tempfile.TemporaryDirectory()
        record = Path(self.scratch.name, "COMMIT")
        record.write_text(commit)
        build_data["force_include"][str(record)] = "speechsyntax/COMMIT"

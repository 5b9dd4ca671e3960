"""A copy of a small workspace that has made figure1.pdf, for a test to change."""

import copy
import shutil

from commands import jobs_in, snakemake, write_yaml

TARGET = "results/figure1.pdf"


class Workspace:
    def __init__(self, finished, folder):
        self.folder, self.config = shutil.copytree(finished[0], folder), finished[1]

    def change(self, **changes):
        config = copy.deepcopy(self.config)
        for key, value in changes.items():
            *sections, name = key.split("__")
            inner = config
            for section in sections:
                inner = inner.setdefault(section, {})
            inner[name] = value
        write_yaml(self.folder / "config.yaml", config)

    def jobs(self, *options, dry=True):
        return jobs_in(snakemake(self.folder, TARGET, *options, *["--dry-run"] * dry))

    def read(self, name):
        return (self.folder / "results" / name).read_bytes()

    def stored(self, pattern):
        (found,) = (self.folder / "results/store").glob(pattern)
        return found

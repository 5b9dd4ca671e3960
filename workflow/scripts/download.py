"""Writes data/. A download that was cut off goes on."""

from pathlib import Path

from speechsyntax.sources.addresses import mirrors_of
from speechsyntax.sources.downloads import download
from speechsyntax.store.job import resuming_job


@resuming_job
def main(url: str, checksum: str | None, out: Path) -> None:
    download(url, checksum, out, mirrors_of(url))

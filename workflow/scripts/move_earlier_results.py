"""Move the results of other settings to results/earlier/, and unlink their models."""

from pathlib import Path
from typing import TYPE_CHECKING

from speechsyntax.store.results import move_to_earlier

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

for link in snakemake.params.models:
    Path(link).unlink()
move_to_earlier([Path(file) for file in snakemake.params.results])
Path(snakemake.output[0]).write_text(snakemake.params.present)

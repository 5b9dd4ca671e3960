"""Move the results of other settings to results/earlier/, and remove what points to them."""

from pathlib import Path
from typing import TYPE_CHECKING

from speechsyntax.store.results import move_to_earlier

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

for file in [*snakemake.params.links, *snakemake.params.manifests]:
    Path(file).unlink(missing_ok=True)
move_to_earlier([Path(file) for file in snakemake.params.results])
Path(snakemake.output[0]).write_text(snakemake.params.present)

"""What the terminal shows of a run. It reads Snakemake's log records, and changes no job."""

"""From settings to steps, and from steps to what Snakemake asks."""

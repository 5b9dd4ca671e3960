"""What workflow/rules/ is written with. It is kept here, so a Snakefile's own names hide none."""

"""Gold files, tables of pairs, voicing, and the stored stimuli."""

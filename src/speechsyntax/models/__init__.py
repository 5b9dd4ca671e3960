"""Everything that scores. `registry.py` lists the families."""

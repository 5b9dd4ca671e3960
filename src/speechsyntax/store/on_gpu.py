"""`python -m speechsyntax.store.on_gpu SCRIPT RECIPE …` runs a job with a GPU to itself.

It comes before the script, since an import could start CUDA on a device that is taken.
"""

import runpy
import sys
from contextlib import nullcontext
from pathlib import Path

from speechsyntax.io.files import read_json
from speechsyntax.io.machine import own_gpu

if __name__ == "__main__":
    del sys.argv[0]
    script, recipe = sys.argv[:2]
    with nullcontext() if read_json(Path(recipe))["compute"]["device"] == "cpu" else own_gpu():
        runpy.run_path(script, run_name="__main__")

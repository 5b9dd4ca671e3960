"""What a rule runs: `make LOG THREADS` for a step, or `publish DONE` for a result."""

import sys
from pathlib import Path

import speechsyntax.plan.results  # noqa: F401 (it declares every stage)
from speechsyntax.store.job import run_job
from speechsyntax.store.publish import publish

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["make", log, threads]:
            run_job(Path(log).parent, int(threads))
        case ["publish", done]:
            publish(Path(done).parent)
        case _:
            sys.exit(__doc__)

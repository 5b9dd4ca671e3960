import sys
from pathlib import Path

from speechsyntax.store.publish import publish

publish(Path(sys.argv[1]).parent)

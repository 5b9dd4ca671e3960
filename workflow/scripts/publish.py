import sys
from pathlib import Path

from speechsyntax.pipeline.publish import publish

publish(Path(sys.argv[1]).parent)

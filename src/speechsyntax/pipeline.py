"""The Snakefiles of release 0.1.0 import this, and are told what to do."""

raise SystemExit(
    "This Snakefile is from an earlier speechsyntax. Replace all of it with these two lines; "
    "your results and settings stay as they are.\n\n"
    "import speechsyntax\nspeechsyntax.include_rules(workflow)"
)

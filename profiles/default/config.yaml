# Short progress lines. Snakemake's account of every job is in .snakemake/log/, and -p shows it.
logger: speechsyntax

# Snakemake refuses `--config apc.n=…` before it reads the Snakefile, and does not say what to type.
# It reads this file earlier, so the advice is given here.

__use_yte__: true

__definitions__:
  - |
    import itertools, sys
    words = "\0".join(sys.argv).replace("--config=", "--config\0").split("\0")
    typed = itertools.dropwhile(lambda word: word not in ("--config", "-C"), words)
    for entry in itertools.takewhile(lambda word: word[:1] != "-", list(typed)[1:]):
        key, _, value = entry.partition("=")
        section, *inner = key.split(".")
        if inner and value:
            nested = "".join("{" + name + ": " for name in inner) + value + "}" * len(inner)
            sys.exit(f"Snakemake takes no dot in {key}. Write: --config '{section}={nested}'")

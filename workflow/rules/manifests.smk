# These keep the fixed names in results/ true to the present settings.

from speechsyntax.io.files import atomic, digest

PRESENT = "results/provenance/present.txt"  # a hash of all the manifests


@cache
def outdated():
    return Outdated(plan.manifests, made, finished(), plain_outputs)


def is_linked(path):
    step = plan.models.get(path)
    return step and finished()(step) and path.resolve() == (step.folder / "model.pt").resolve()


def outdated_models(wildcards):
    links = [path for path in layout.MODELS.glob("*/*.pt") if path.is_symlink()]
    return [str(link) for link in links if not is_linked(link)]


def present(wildcards):
    return digest([manifest.digest for manifest in plan.manifests.values()])


def unless_present(wildcards):
    is_written = Path(PRESENT).exists() and Path(PRESENT).read_text() == present(wildcards)
    return NO_JOB if is_written and not (outdated().files or outdated_models(wildcards)) else CLOCK


rule earlier:
    """Move the results of other settings to results/earlier/."""

    # Every result waits for its output, so Snakemake refuses a second run with other settings.
    input:
        unless_present,
    output:
        PRESENT,
    priority: 2
    localrule: True
    params:
        results=lambda wildcards: list(map(str, outdated().files)),
        models=outdated_models,
        present=present,
    script:
        "../scripts/earlier.py"


def planned_manifest(wildcards):
    """Named by its content, so that a dry run with other settings cannot replace it."""
    planned = plan.manifests[wildcards.study]
    path = Path(CLOCK).with_name(f"{planned.name}-{planned.digest[:10]}.json")
    if not path.exists():
        with atomic(path) as file:
            file.write(planned.text.encode())
    return str(path)


rule manifest:
    """Write down each study's settings."""
    input:
        lambda wildcards: CLOCK if wildcards.study in outdated().manifests else ancient(CLOCK),
        ancient(PRESENT),
    output:
        "results/provenance/{study,[a-z0-9_]+}.json",
    priority: 2
    localrule: True
    params:
        planned=planned_manifest,
    shell:
        "cp {params.planned} {output}"


def training_of(wildcards):
    path = layout.MODELS / wildcards.family / f"{wildcards.name}.pt"
    if path not in plan.models:
        known = [model.name for model in sorted(plan.models) if model.parent == path.parent]
        sys.exit(f"This config trains no {path}. There, it has: {', '.join(known) or 'none'}.")
    return [str(plan.models[path].done), ancient(CLOCK) if is_linked(path) else CLOCK]


rule model:
    """Give a trained model its fixed path."""
    input:
        training_of,
        ancient(PRESENT),
    output:
        "results/models/{family,[^/]+}/{name}.pt",
    localrule: True
    params:
        model=lambda wildcards, input: f"../../../{Path(input[0]).parent}/model.pt",
    shell:
        # Snakemake dates a link by its target, and an earlier model must count as new.
        "ln -s {params.model:q} {output:q} && touch {output:q}"

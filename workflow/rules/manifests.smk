# These keep the fixed names in results/ true to the present settings.


rule move_earlier_results:
    """Move any results of other settings to results/earlier/."""

    # Every result waits for its output, so Snakemake refuses a second run with other settings.
    input:
        plain.unless_all_is_present,
    output:
        PRESENT,
    priority: 2
    localrule: True
    params:
        results=plain.outdated_results,
        links=plain.outdated_links,
        manifests=plain.outdated_manifests,
        present=plain.present,
    script:
        "../scripts/move_earlier_results.py"


rule write_manifest:
    """Write down each study's settings."""
    input:
        plain.unless_current,
    output:
        "results/provenance/{study,[a-z0-9_]+}.json",
    priority: 2
    localrule: True
    params:
        planned=plain.planned_manifest,
    shell:
        "cp {params.planned} {output}"


rule link_model:
    """Give a trained model its fixed path."""
    input:
        plain.training_to_link,
    output:
        "results/models/{family}/{name}.pt",
    wildcard_constraints:
        family="|".join(MODEL_FAMILIES),
    localrule: True
    params:
        folder=lambda wildcards, input: input[0].removeprefix("results/").rpartition("/")[0],
    shell:
        # Snakemake dates a link by its target, and an earlier model must count as new.
        "ln -s ../../{params.folder}/model.pt {output} && touch {output}"

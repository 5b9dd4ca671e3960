# From networks and stimuli to how well grammaticality can be read out of each layer.


rule mean_states:
    """Each layer's mean state for each clip: of the log-mels, or of any family's network."""
    input:
        unless_finished,
        training=need("training"),
        stimuli=need("stimuli"),
    output:
        "results/store/mean_states/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "mean_states.py {params.recipe} {output} --training {input.training}"
            " --stimuli {input.stimuli}"
        )


rule encoder_states:
    """The same for a pretrained encoder, which hears the clips themselves."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
        source=need("source"),  # or else the user's own files
        encoder=need("encoder"),
    output:
        "results/store/encoder_states/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "encoder_states.py {params.recipe} {output} --stimuli {input.stimuli}"
            " --source {input.source} --encoder {input.encoder}"
        )


rule probes_table:
    """Fit a probe for each layer and phenomenon, and test it on other sentences."""
    input:
        study=manifest("probes"),
        stimuli=listed("probes", "stimuli"),
        states=listed("probes", "states"),
    output:
        table=shared("results/probes.csv"),
    resources:
        **like("accuracy", mem_mb=8000),
    script:
        "../scripts/probes_table.py"


rule probes_figure:
    """Accuracy against the layer."""
    input:
        study=manifest("probes"),
        splits=listed("probes", "splits"),
        table=rules.probes_table.output.table,
        style=manifest("style"),
    output:
        figure=shared("results/probes.pdf"),
        pictures=directory("results/details/probes_pages"),
    localrule: True
    script:
        "../scripts/probes_figure.py"

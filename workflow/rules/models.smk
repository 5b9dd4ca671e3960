# From split corpora and stimuli to trained models, and a score file for each scorer.
#
# A training's model.pt is not among its outputs, since Snakemake deletes those before each try.


rule train_apc:
    """Train on one corpus, with one n and seed; or go on from the saved state."""
    input:
        unless_finished,
        split=need("split"),
        features=need("split", behind="shards"),
    output:
        "results/store/train_apc/{name}/provenance.json",
    priority: 1
    threads: compute_threads
    resources:
        **like("train_apc", gpu=1, mem_mb=16000, runtime=720),
    params:
        recipe=recipe,
    shell:
        python_on_gpu("train_apc.py {params.recipe} {output} --split {input.split}")


rule score_apc:
    """Score with a trained, reversed or untrained APC."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
        run=need("run"),
        split=need("split"),
        features=need("split", behind="shards"),
    output:
        "results/store/score_apc/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "score_apc.py {params.recipe} {output} --stimuli {input.stimuli} --run {input.run}"
            " --split {input.split}"
        )


rule score_snapshots:
    """Score with each snapshot of one training, for Figure 2."""
    input:
        unless_finished,
        run=need("run"),
        stimuli=need("stimuli"),
    output:
        "results/store/score_snapshots/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("score_snapshots", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "score_snapshots.py {params.recipe} {output} --run {input.run}"
            " --stimuli {input.stimuli}"
        )


rule train_cpc:
    """Train CPC on one corpus, with one seed."""
    input:
        unless_finished,
        split=need("split"),
        features=need("split", behind="shards"),
    output:
        "results/store/train_cpc/{name}/provenance.json",
    priority: 1
    threads: compute_threads
    resources:
        **like("train_apc", gpu=1, mem_mb=16000, runtime=720),
    params:
        recipe=recipe,
    shell:
        python_on_gpu("train_cpc.py {params.recipe} {output} --split {input.split}")


# Units of the log-mels themselves are found without a network, and so without a GPU.
if stored.any_needs("corpus_units", "network", "pretrained"):
    for_corpus_units = like("train_apc", gpu=1, mem_mb=16000, runtime=720)
    for_stimulus_units = like("score_apc", gpu=1, mem_mb=16000, runtime=120)
    python_for_units = python_on_gpu
else:
    for_corpus_units = for_stimulus_units = like("features", mem_mb=16000, runtime=240)
    python_for_units = python


rule corpus_units:
    """Find discrete units in a corpus, and store it as those."""
    input:
        unless_finished,
        corpus=need("corpus"),
        network=need("network"),
        pretrained=need("pretrained"),
        audio=need("audio"),
        features=need("corpus", behind="shards"),
    output:
        "results/store/corpus_units/{name}/provenance.json",
    threads: compute_threads
    resources:
        **for_corpus_units,
    params:
        recipe=recipe,
    shell:
        python_for_units(
            "corpus_units.py {params.recipe} {output} --corpus {input.corpus}"
            " --network {input.network} --pretrained {input.pretrained} --audio {input.audio}"
        )


rule train_units:
    """Train a language model over one corpus's units."""
    input:
        unless_finished,
        units=need("units"),
    output:
        "results/store/train_units/{name}/provenance.json",
    priority: 1
    threads: compute_threads
    resources:
        **like("train_apc", gpu=1, mem_mb=16000, runtime=720),
    params:
        recipe=recipe,
    shell:
        python_on_gpu("train_units.py {params.recipe} {output} --units {input.units}")


rule stimulus_units:
    """Store the stimuli as one training's units."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
        source=need("source"),
        corpus=need("corpus"),
        network=need("network"),
        pretrained=need("pretrained"),
        training=need("training"),
        features=need("corpus", behind="shards"),
    output:
        "results/store/stimulus_units/{name}/provenance.json",
    threads: compute_threads
    resources:
        **for_stimulus_units,
    params:
        recipe=recipe,
    shell:
        python_for_units(
            "stimulus_units.py {params.recipe} {output} --stimuli {input.stimuli}"
            " --source {input.source} --corpus {input.corpus} --network {input.network}"
            " --pretrained {input.pretrained} --training {input.training}"
        )


rule score_network:
    """Score with another family's trained, reversed or untrained network."""
    input:
        unless_finished,
        training=need("training"),
        stimuli=need("stimuli"),
    output:
        "results/store/score_network/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "score_network.py {params.recipe} {output} --training {input.training}"
            " --stimuli {input.stimuli}"
        )


rule score_control:
    """Score with a control that is not a network, such as copy or duration."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
        split=need("split"),
        features=need("split", behind="shards"),
    output:
        "results/store/score_control/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python(
            "score_control.py {params.recipe} {output} --stimuli {input.stimuli}"
            " --split {input.split}"
        )


rule score_function:
    """Score with a user's own function."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
        source=need("source"),  # or else the user's own files
    output:
        "results/store/score_function/{name}/provenance.json",
    priority: 2
    threads: compute_threads
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "score_function.py {params.recipe} {output} --stimuli {input.stimuli}"
            " --source {input.source}"
        )


rule outside_scores:
    """Check and store another model's score file."""
    input:
        unless_finished,
        stimuli=need("stimuli"),
    output:
        "results/store/outside_scores/{name}/provenance.json",
    priority: 2
    params:
        recipe=recipe,
    shell:
        python("outside_scores.py {params.recipe} {output} --stimuli {input.stimuli}")


rule score_ceiling:
    """Transcribe each clip, and score the transcript with a text model."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
        recogniser=need("recogniser"),
        text_model=need("text_model"),
    output:
        "results/store/score_ceiling/{name}/provenance.json",
    threads: half_the_cores
    resources:
        **like("score_apc", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "score_ceiling.py {params.recipe} {output} --source {input.source}"
            " --recogniser {input.recogniser} --text_model {input.text_model}"
        )

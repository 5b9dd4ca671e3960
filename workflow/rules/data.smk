# From addresses and users' files to log-mels: of each corpus, and of each set of pairs.
#
# Whatever needs the network runs on the submitting host. A job that can find a faulty input has
# priority, so that it comes before any training.


rule download:
    """Fetch and unpack an archive of LibriSpeech, Providence or BabySLM."""
    input:
        unless_finished,
    output:
        "results/store/download/{name}/provenance.json",
    retries: 0  # it retries by itself what is worth it, and a wrong checksum is not
    localrule: True
    params:
        recipe=recipe,
    shell:
        python("download.py {params.recipe} {output}")


rule fetch_model:
    """Fetch a Piper voice or a pretrained model."""
    input:
        unless_finished,
    output:
        "results/store/fetch_model/{name}/provenance.json",
    localrule: True
    params:
        recipe=recipe,
    shell:
        python("fetch_model.py {params.recipe} {output}")


rule demo_corpus:
    """Voice a small CHILDES or LibriSpeech."""
    input:
        unless_finished,
        voices=need("voices"),
    output:
        "results/store/demo_corpus/{name}/provenance.json",
    priority: 2  # or the cores would wait for the second corpus at the end
    threads: compute_threads
    params:
        recipe=recipe,
    shell:
        python("demo_corpus.py {params.recipe} {output} --voices {input.voices}")


rule segments:
    """List a shard's utterances, kept and dropped."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
    output:
        "results/store/segments/{name}/provenance.json",
    resources:
        **like("segments", runtime=240),
    params:
        recipe=recipe,
    shell:
        python("segments.py {params.recipe} {output} --source {input.source}")


rule features:
    """Decode a shard's recordings, and store the kept utterances' log-mels."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
        segments=need("segments"),
    output:
        "results/store/features/{name}/provenance.json",
    resources:
        **like("features", runtime=240),
    params:
        recipe=recipe,
    shell:
        python(
            "features.py {params.recipe} {output} --source {input.source}"
            " --segments {input.segments}"
        )


rule split:
    """Stop at broken files; split the utterances into training and validation."""
    input:
        unless_finished,
        shards=need("shards"),
    output:
        "results/store/split/{name}/provenance.json",
    resources:
        **like("split", runtime=240),
    params:
        recipe=recipe,
    shell:
        python("split.py {params.recipe} {output} --shards {input.shards}")


rule demo_pairs:
    """Write the demo's minimal pairs as a table."""
    input:
        unless_finished,
    output:
        "results/store/demo_pairs/{name}/provenance.json",
    localrule: True
    params:
        recipe=recipe,
    shell:
        python("demo_pairs.py {params.recipe} {output}")


rule voice_pairs:
    """Voice a table of pairs as a benchmark folder."""
    input:
        unless_finished,
        table=need("table"),  # or else the user's own files
        voices=need("voices"),
    output:
        "results/store/voice_pairs/{name}/provenance.json",
    priority: 2
    threads: half_the_cores
    resources:
        **like("voice_pairs", runtime=240),
    params:
        recipe=recipe,
    shell:
        python(
            "voice_pairs.py {params.recipe} {output} --table {input.table} --voices {input.voices}"
        )


rule recorded_pairs:
    """Lay out the pairs that people recorded as a benchmark folder."""
    input:
        unless_finished,
    output:
        "results/store/recorded_pairs/{name}/provenance.json",
    priority: 2
    resources:
        **like("voice_pairs", runtime=240),
    params:
        recipe=recipe,
    shell:
        python("recorded_pairs.py {params.recipe} {output}")


rule stimuli:
    """Store the stimuli's log-mels, once for all scorers."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
    output:
        "results/store/stimuli/{name}/provenance.json",
    priority: 2
    resources:
        **like("stimuli", runtime=240),
    params:
        recipe=recipe,
    shell:
        python("stimuli.py {params.recipe} {output} --source {input.source}")

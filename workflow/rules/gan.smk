# From recorded words to trained GANs, their outputs over the codes, and what is heard in those.


rule demo_words:
    """Voice a small TIMIT."""
    input:
        unless_finished,
        voices=need("voices"),
    output:
        "results/store/demo_words/{name}/provenance.json",
    threads: compute_threads
    params:
        recipe=recipe,
    shell:
        python("demo_words.py {params.recipe} {output} --voices {input.voices}")


rule tokens:
    """Cut out the words."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
    output:
        "results/store/tokens/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python("tokens.py {params.recipe} {output} --source {input.source}")


rule items:
    """Lay the words out as training items."""
    input:
        unless_finished,
        tokens=need("tokens"),
    output:
        "results/store/items/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python("items.py {params.recipe} {output} --tokens {input.tokens}")


rule train_gan:
    """Train one experiment, or go on from the saved state."""
    input:
        unless_finished,
        words=need("items"),
    output:
        "results/store/train_gan/{name}/provenance.json",
    priority: 1
    threads: compute_threads
    resources:
        **like("train_gan", gpu=1, mem_mb=16000, runtime=720),
    params:
        recipe=recipe,
    shell:
        python_on_gpu("train_gan.py {params.recipe} {output} --items {input.words}")


rule adopt_gan:
    """Copy a finished training that the config names, in place of a new one."""
    input:
        unless_finished,
    output:
        "results/store/adopt_gan/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python("adopt_gan.py {params.recipe} {output}")


rule sweep:
    """Generate over the grid of codes, and under the controls."""
    input:
        unless_finished,
        training=need("training"),
    output:
        "results/store/sweep/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("sweep", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu("sweep.py {params.recipe} {output} --training {input.training}")


rule surrogates:
    """Replace all but the first word of each output with noise."""
    input:
        unless_finished,
        tokens=need("tokens"),
        sweep=need("sweep"),
    output:
        "results/store/surrogates/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python(
            "surrogates.py {params.recipe} {output} --tokens {input.tokens} --sweep {input.sweep}"
        )


rule transcriber:
    """Fit the first listener to the vocabulary, and calibrate it."""
    input:
        unless_finished,
        tokens=need("tokens"),
        encoder=need("encoder"),
    output:
        "results/store/transcriber/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("transcriber", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "transcriber.py {params.recipe} {output} --tokens {input.tokens}"
            " --encoder {input.encoder}"
        )


rule transcribe:
    """The first listener writes down a sweep, or its surrogates."""
    input:
        unless_finished,
        sweep=need("sweep"),
        transcriber=need("transcriber"),
        encoder=need("encoder"),
    output:
        "results/store/transcribe/{name}/provenance.json",
    threads: compute_threads
    resources:
        **like("transcribe", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "transcribe.py {params.recipe} {output} --sweep {input.sweep}"
            " --transcriber {input.transcriber} --encoder {input.encoder}"
        )


rule calibrate_recogniser:
    """Test the second listener on real words."""
    input:
        unless_finished,
        tokens=need("tokens"),
        model=need("model"),
    output:
        "results/store/calibrate_recogniser/{name}/provenance.json",
    threads: half_the_cores
    resources:
        **like("transcribe", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "calibrate_recogniser.py {params.recipe} {output} --tokens {input.tokens}"
            " --model {input.model}"
        )


rule recognise:
    """The second listener writes down a sweep, or its surrogates."""
    input:
        unless_finished,
        sweep=need("sweep"),
        model=need("model"),
    output:
        "results/store/recognise/{name}/provenance.json",
    threads: half_the_cores
    resources:
        **like("transcribe", gpu=1, mem_mb=16000, runtime=120),
    params:
        recipe=recipe,
    shell:
        python_on_gpu(
            "recognise.py {params.recipe} {output} --sweep {input.sweep} --model {input.model}"
        )


rule gan_tables:
    """Rates, purity and agreement, after the user's own transcripts."""
    input:
        study=manifest("gan"),
        words=listed("gan", "words"),
        models=listed("gan", "models"),
        outputs=listed("gan", "outputs"),
        calibrations=listed("gan", "calibrations"),
        transcripts=listed("gan", "transcripts"),
    output:
        tables=[
            shared("results/concatenation.csv"),
            shared("results/concatenation_controls.csv"),
            shared("results/concatenation_rates.csv"),
            shared("results/code_words.csv"),
            shared("results/code_effects.csv"),
            shared("results/calibration.csv"),
            shared("results/recogniser_calibration.csv"),
            shared("results/gan_losses.csv"),
            "results/listener_agreement.csv",
            "results/rates_by_ear.csv",
            "results/word_tokens.csv",
        ],
        all_outputs="results/details/gan_outputs.parquet",
    script:
        "../scripts/gan_tables.py"


rule concatenation_figure:
    """The GAN study's figure and its WAVs."""
    input:
        study=manifest("gan"),
        outputs=listed("gan", "outputs"),
        tables=rules.gan_tables.output.tables,
        all_outputs=rules.gan_tables.output.all_outputs,
        style=manifest("style"),
    output:
        figure=shared("results/concatenation.pdf"),
        pictures=directory("results/details/concatenation_pages"),
        examples=shared("results/concatenation_examples"),
    localrule: True
    script:
        "../scripts/concatenation_figure.py"


rule listening_page:
    """Outputs, controls and real words, for people to transcribe blind."""
    input:
        study=manifest("listening"),
        words=listed("listening", "words"),
        models=listed("listening", "models"),
        outputs=listed("listening", "outputs"),
    output:
        page="results/listen.html",  # not shared, since it holds corpus audio
    localrule: True
    script:
        "../scripts/listening_page.py"

# Takes recorded words. Gives trained GANs, their outputs over the codes, and transcripts.


rule tokens:
    """Cut out the words."""
    input:
        recordings=made_by("demo_words"),  # or the user's own files
    output:
        stored("tokens", "tokens.npz", "dropped.json"),
    log:
        log_of("tokens"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule items:
    """Lay the words out as training items."""
    input:
        tokens=made_by("tokens"),
    output:
        stored("items", "items.npy", "tokens.csv"),
    log:
        log_of("items"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule train_gan:
    """Train one experiment, or go on from the saved state."""
    input:
        words=made_by("items"),
    output:
        # Also model.pt and losses.csv, which are not listed, since Snakemake would delete them.
        stored("train_gan"),
    log:
        log_of("train_gan"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule adopt_gan:
    """Copy a finished training that the config names, in place of a new one."""
    output:
        stored("adopt_gan", "model.pt", "losses.csv", "training.json"),
    log:
        log_of("adopt_gan"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule sweep:
    """Generate over the grid of codes, and under the controls."""
    input:
        model=made_by("train_gan", "adopt_gan"),
    output:
        # Also the WAVs that it lists.
        stored("sweep", "outputs.parquet"),
    log:
        log_of("sweep"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule surrogates:
    """Replace all but the first burst of each output with noise, and count the bursts."""
    input:
        outputs=made_by("sweep"),
        word_lengths=made_by("tokens"),
    output:
        # Also the WAVs that the first lists.
        stored("surrogates", "outputs.parquet", "bursts.parquet"),
    log:
        log_of("surrogates"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule transcriber:
    """Fit the transcriber to the vocabulary, and calibrate it."""
    input:
        tokens=made_by("tokens"),
        encoder=made_by("fetch_model"),
    output:
        stored("transcriber", "transcriber.pt", "calibration.csv"),
    log:
        log_of("transcriber"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule transcribe:
    """The first listener writes down a sweep, or its surrogates."""
    input:
        outputs=made_by("sweep", "surrogates"),
        transcriber=made_by("transcriber"),
        encoder=made_by("fetch_model"),
    output:
        stored("transcribe", "transcripts.parquet"),
    log:
        log_of("transcribe"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule calibrate_recogniser:
    """Test the second listener on real words."""
    input:
        tokens=made_by("tokens"),
        model=made_by("fetch_model"),
    output:
        stored("calibrate_recogniser", "calibration.csv"),
    log:
        log_of("calibrate_recogniser"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule recognise:
    """The second listener writes down a sweep, or its surrogates."""
    input:
        outputs=made_by("sweep", "surrogates"),
        model=made_by("fetch_model"),
    output:
        stored("recognise", "transcripts.parquet"),
    log:
        log_of("recognise"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule gan_tables:
    """Rates, purity and agreement, after the user's own transcripts."""
    input:
        transcripts=made_by("transcribe", "recognise"),
        outputs=made_by("sweep", "surrogates"),
        calibration=made_by("transcriber", "calibrate_recogniser"),
        losses=made_by("train_gan", "adopt_gan"),
        tokens=made_by("tokens", "items"),
    output:
        stored(
            "gan_tables",
            "concatenation.csv",
            "concatenation_controls.csv",
            "concatenation_rates.csv",
            "code_words.csv",
            "calibration.csv",
            "recogniser_calibration.csv",
            "listener_agreement.csv",
            "rates_by_ear.csv",
            "word_tokens.csv",
            "gan_losses.csv",
        ),
    log:
        log_of("gan_tables"),
    conda:
        ENVIRONMENT
    shell:
        MAKE

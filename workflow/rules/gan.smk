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


rule sweep:
    """Generate over the grid of codes, and under the controls."""
    input:
        model=made_by("train_gan"),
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
    """Transcribe a sweep."""
    input:
        outputs=made_by("sweep"),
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


rule gan_tables:
    """Rates and purity, after the user's own transcripts."""
    input:
        transcripts=made_by("transcribe"),
        outputs=made_by("sweep"),
        calibration=made_by("transcriber"),
        losses=made_by("train_gan"),
        tokens=made_by("items"),
    output:
        stored(
            "gan_tables",
            "concatenation.csv",
            "concatenation_controls.csv",
            "concatenation_rates.csv",
            "code_words.csv",
            "calibration.csv",
            "word_tokens.csv",
            "gan_losses.csv",
        ),
    log:
        log_of("gan_tables"),
    conda:
        ENVIRONMENT
    shell:
        MAKE

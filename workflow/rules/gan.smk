# Takes recorded words. Gives trained GANs, their outputs over the codes, and transcripts.


rule tokens:
    """Cut out the words."""
    input:
        needs("tokens"),
    output:
        done("tokens"),
    log:
        log_of("tokens"),
    conda:
        ENVIRONMENT
    shell:
        script_of("tokens")


rule items:
    """Lay the words out as training items."""
    input:
        needs("items"),
    output:
        done("items"),
    log:
        log_of("items"),
    conda:
        ENVIRONMENT
    shell:
        script_of("items")


rule train_gan:
    """Train one experiment, or go on from the saved state."""
    input:
        needs("train_gan"),
    output:
        done("train_gan"),
    log:
        log_of("train_gan"),
    conda:
        ENVIRONMENT
    threads: threads_of("train_gan")
    resources:
        local_gpus=1,
    shell:
        script_of("train_gan")


rule sweep:
    """Generate over the grid of codes, and under the controls."""
    input:
        needs("sweep"),
    output:
        done("sweep"),
    log:
        log_of("sweep"),
    conda:
        ENVIRONMENT
    threads: threads_of("sweep")
    resources:
        local_gpus=1,
    shell:
        script_of("sweep")


rule transcriber:
    """Fit the transcriber to the vocabulary, and calibrate it."""
    input:
        needs("transcriber"),
    output:
        done("transcriber"),
    log:
        log_of("transcriber"),
    conda:
        ENVIRONMENT
    threads: threads_of("transcriber")
    resources:
        local_gpus=1,
    shell:
        script_of("transcriber")


rule transcribe:
    """Transcribe a sweep."""
    input:
        needs("transcribe"),
    output:
        done("transcribe"),
    log:
        log_of("transcribe"),
    conda:
        ENVIRONMENT
    threads: threads_of("transcribe")
    resources:
        local_gpus=1,
    shell:
        script_of("transcribe")


rule gan_tables:
    """Rates and purity, after the user's own transcripts."""
    input:
        needs("gan_tables"),
    output:
        done("gan_tables"),
    log:
        log_of("gan_tables"),
    conda:
        ENVIRONMENT
    shell:
        script_of("gan_tables")

# Takes a split corpus and stimuli. Gives trained models and their score files.


rule train_apc:
    """Train one corpus, n and seed, or go on from the saved state."""
    input:
        needs("train_apc"),
    output:
        done("train_apc"),
    log:
        log_of("train_apc"),
    conda:
        ENVIRONMENT
    threads: threads_of("train_apc")
    resources:
        local_gpus=1,
    shell:
        script_of("train_apc")


rule score_apc:
    """Score with a trained, reversed or untrained model."""
    input:
        needs("score_apc"),
    output:
        done("score_apc"),
    log:
        log_of("score_apc"),
    conda:
        ENVIRONMENT
    threads: threads_of("score_apc")
    resources:
        local_gpus=1,
    shell:
        script_of("score_apc")


rule score_snapshots:
    """Score each snapshot of one run, for Figure 2."""
    input:
        needs("score_snapshots"),
    output:
        done("score_snapshots"),
    log:
        log_of("score_snapshots"),
    conda:
        ENVIRONMENT
    threads: threads_of("score_snapshots")
    resources:
        local_gpus=1,
    shell:
        script_of("score_snapshots")

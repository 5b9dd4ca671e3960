# Takes a corpus. Gives its log-mel store, split for training, and its accounting.


rule segments:
    """List a shard's utterances, kept and dropped."""
    input:
        needs("segments"),
    output:
        done("segments"),
    log:
        log_of("segments"),
    conda:
        ENVIRONMENT
    shell:
        script_of("segments")


rule features:
    """Decode a shard's recordings, and store the kept utterances' log-mels."""
    input:
        needs("features"),
    output:
        done("features"),
    log:
        log_of("features"),
    conda:
        ENVIRONMENT
    shell:
        script_of("features")


rule split:
    """Stop at broken files; split into training and validation."""
    input:
        needs("split"),
    output:
        done("split"),
    log:
        log_of("split"),
    conda:
        ENVIRONMENT
    shell:
        script_of("split")


rule corpora_table:
    """Account for every utterance and hour."""
    input:
        needs("corpora_table"),
    output:
        done("corpora_table"),
    log:
        log_of("corpora_table"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("corpora_table")

# Takes a corpus. Gives its log-mels, split into a training and a validation set.


rule segments:
    """List a shard's utterances, kept and dropped."""
    input:
        recordings=made_by("download", "demo_corpus", "twin_corpus"),  # or the user's own files
    output:
        stored("segments", "segments.parquet"),
    log:
        log_of("segments"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule features:
    """Decode a shard's recordings, and store the kept utterances' log-mels."""
    input:
        recordings=made_by("download", "demo_corpus", "twin_corpus"),  # or the user's own files
        segments=made_by("segments"),
    output:
        stored("features", "frames.bin", "segments.parquet"),
    log:
        log_of("features"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule split:
    """Stop at broken files; split the utterances into training and validation."""
    input:
        shards=made_by("features"),
    output:
        stored("split", "train.npy", "validation.npy", "split.json", "accounting.parquet"),
    log:
        log_of("split"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule corpora_table:
    """Account for every utterance and hour."""
    input:
        splits=made_by("split"),
    output:
        stored("corpora_table", "corpora.csv"),
    log:
        log_of("corpora_table"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE

# Takes names and addresses. Gives speech in the real corpora's layouts, and pretrained models.
#
# Whatever needs the network runs on the submitting host.


rule download:
    """Fetch and unpack an archive of LibriSpeech or BabySLM."""
    output:
        # Also data/, which is not listed, since Snakemake would delete half a download.
        stored("download"),
    log:
        log_of("download"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule fetch_model:
    """Fetch a Piper voice, the transcriber's encoder, or one of the ceiling's models."""
    output:
        # Also the model's own files.
        stored("fetch_model"),
    log:
        log_of("fetch_model"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule demo_corpus:
    """Voice a small CHILDES or LibriSpeech."""
    input:
        voices=made_by("fetch_model"),
    output:
        stored("demo_corpus", "data"),
    log:
        log_of("demo_corpus"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule demo_words:
    """Voice a small TIMIT."""
    input:
        voices=made_by("fetch_model"),
    output:
        stored("demo_words", "data"),
    log:
        log_of("demo_words"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule demo_pairs:
    """Write the demo's minimal pairs as a table."""
    output:
        stored("demo_pairs", "pairs.csv"),
    log:
        log_of("demo_pairs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE

# Takes names and addresses. Gives speech in the real corpora's layouts, and pretrained models.
#
# Whatever needs the network runs on the submitting host.


rule download:
    """Fetch and unpack an archive of LibriSpeech or BabySLM."""
    input:
        needs("download"),
    output:
        done("download"),
    log:
        log_of("download"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("download")


rule fetch_model:
    """Fetch a Piper voice, or the transcriber's encoder."""
    input:
        needs("fetch_model"),
    output:
        done("fetch_model"),
    log:
        log_of("fetch_model"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("fetch_model")


rule demo_corpus:
    """Voice a small CHILDES or LibriSpeech."""
    input:
        needs("demo_corpus"),
    output:
        done("demo_corpus"),
    log:
        log_of("demo_corpus"),
    conda:
        ENVIRONMENT
    threads: threads_of("demo_corpus")
    shell:
        script_of("demo_corpus")


rule demo_words:
    """Voice a small TIMIT."""
    input:
        needs("demo_words"),
    output:
        done("demo_words"),
    log:
        log_of("demo_words"),
    conda:
        ENVIRONMENT
    threads: threads_of("demo_words")
    shell:
        script_of("demo_words")


rule demo_pairs:
    """Write the demo's minimal pairs as a table."""
    input:
        needs("demo_pairs"),
    output:
        done("demo_pairs"),
    log:
        log_of("demo_pairs"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("demo_pairs")


rule voice_pairs:
    """Voice a table of pairs as a benchmark folder."""
    input:
        needs("voice_pairs"),
    output:
        done("voice_pairs"),
    log:
        log_of("voice_pairs"),
    conda:
        ENVIRONMENT
    threads: threads_of("voice_pairs")
    shell:
        script_of("voice_pairs")

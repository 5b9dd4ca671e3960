# Takes a set of minimal pairs. Gives the stimuli that every scorer hears.
#
# The jobs that can find a faulty input have priority, so that they come before any training.


rule voice_pairs:
    """Voice a table of pairs as a benchmark folder."""
    input:
        table=made_by("demo_pairs"),  # or the user's own
        voices=made_by("fetch_model"),
    output:
        stored("voice_pairs", "data"),
    log:
        log_of("voice_pairs"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule recorded_pairs:
    """Lay out the pairs that people recorded as a benchmark folder."""
    output:
        stored("recorded_pairs", "data"),
    log:
        log_of("recorded_pairs"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule stimuli:
    """Store the stimuli's log-mels, once for all scorers."""
    input:
        audio=made_by("download", "voice_pairs", "recorded_pairs", "twin_pairs"),  # or the user's own files
    output:
        stored("stimuli", "frames.bin", "gold.csv"),
    log:
        log_of("stimuli"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule stimulus_check:
    """Whether the pairs are confounded, and how small an effect they could show."""
    input:
        stimuli=made_by("stimuli"),
    output:
        stored("stimulus_check", "stimulus_check.csv"),
    log:
        log_of("stimulus_check"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        MAKE

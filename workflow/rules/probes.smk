# Takes networks and stimuli. Gives how well grammaticality can be read out of each layer.

from speechsyntax.store.stage import STAGES


rule mean_states:
    """Each layer's mean state for each clip: of the log-mels, or of any family's network."""
    input:
        stimuli_and_model=made_by(*STAGES),
    output:
        stored("mean_states", "states.npz"),
    log:
        log_of("mean_states"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule encoder_states:
    """The same for a pretrained encoder, which hears the clips themselves."""
    input:
        stimuli=made_by("stimuli"),
        audio=made_by("download", "voice_pairs", "recorded_pairs"),  # or the user's own files
        encoder=made_by("fetch_model"),
    output:
        stored("encoder_states", "states.npz"),
    log:
        log_of("encoder_states"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule probes_table:
    """Fit a probe for each layer and phenomenon, and test it on other sentences."""
    input:
        stimuli=made_by("stimuli"),
        states=made_by("mean_states", "encoder_states"),
        hours=made_by("split"),
    output:
        stored("probes_table", "probes.csv"),
    log:
        log_of("probes_table"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule probes_figure:
    """Accuracy against the layer."""
    input:
        table=made_by("probes_table"),
    output:
        stored("probes_figure", "probes.pdf"),
    log:
        log_of("probes_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE

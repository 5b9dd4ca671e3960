# Takes split corpora and stimuli. Gives trained models, and a score file for each scorer.
#
# Families other than APC have no rules here: families.smk makes them from their stages.

from speechsyntax.store.stage import STAGES


rule train_apc:
    """Train on one corpus, with one n and seed; or go on from the saved state."""
    input:
        split=made_by("split"),
        features=made_by("features", behind="split"),
    output:
        # Also model.pt and losses.csv, which are not listed, since Snakemake would delete them.
        stored("train_apc"),
    log:
        log_of("train_apc"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule score_apc:
    """Score with a trained, reversed or untrained APC."""
    input:
        stimuli=made_by("stimuli"),
        model=made_by("train_apc"),
        split=made_by("split"),  # if untrained, for the scale of its input
        features=made_by("features", behind="split"),
    output:
        stored("score_apc", "scores.txt"),
    log:
        log_of("score_apc"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule score_network:
    """Score with another family's trained, reversed or untrained network."""
    input:
        stimuli_and_model=made_by(*STAGES),
    output:
        stored("score_network", "scores.txt"),
    log:
        log_of("score_network"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule score_snapshots:
    """Score with each snapshot of one training, for Figure 2."""
    input:
        stimuli=made_by("stimuli"),
        snapshots=made_by("train_apc"),
    output:
        # And so on, for each snapshot.
        stored("score_snapshots", "step0000000/scores.txt"),
    log:
        log_of("score_snapshots"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule score_control:
    """Score with a control that is not a network, such as copy or duration."""
    input:
        stimuli=made_by("stimuli"),
        split=made_by("split"),
        features=made_by("features", behind="split"),
    output:
        stored("score_control", "scores.txt"),
    log:
        log_of("score_control"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule score_function:
    """Score with a user's own function."""
    input:
        stimuli=made_by("stimuli"),
        audio=made_by("download", "voice_pairs", "recorded_pairs"),  # or the user's own files
    output:
        stored("score_function", "scores.txt"),
    log:
        log_of("score_function"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule outside_scores:
    """Check and store another model's score file."""
    input:
        stimuli=made_by("stimuli"),
    output:
        stored("outside_scores", "scores.txt"),
    log:
        log_of("outside_scores"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule score_ceiling:
    """Transcribe each clip, and score the transcript with a text model."""
    input:
        audio=made_by("download", "voice_pairs", "recorded_pairs"),
        models=made_by("fetch_model"),
    output:
        stored("score_ceiling", "scores.txt", "transcripts.csv", "english.csv"),
    log:
        log_of("score_ceiling"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE

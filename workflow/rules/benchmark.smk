# Takes a benchmark folder and score files. Gives the accuracy tables.
#
# The jobs that can find a faulty input go first, before any time is spent on training.


rule stimuli:
    """Store the stimuli's log-mels, once for all scorers."""
    input:
        needs("stimuli"),
    output:
        done("stimuli"),
    log:
        log_of("stimuli"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        script_of("stimuli")


rule outside_scores:
    """Check and store another model's score file."""
    input:
        needs("outside_scores"),
    output:
        done("outside_scores"),
    log:
        log_of("outside_scores"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        script_of("outside_scores")


rule score_control:
    """Score with a control that is not a network."""
    input:
        needs("score_control"),
    output:
        done("score_control"),
    log:
        log_of("score_control"),
    conda:
        ENVIRONMENT
    shell:
        script_of("score_control")


rule accuracy:
    """Accuracies, intervals, and differences from the controls."""
    input:
        needs("accuracy"),
    output:
        done("accuracy"),
    log:
        log_of("accuracy"),
    conda:
        ENVIRONMENT
    shell:
        script_of("accuracy")


rule trajectory:
    """Accuracy at each snapshot."""
    input:
        needs("trajectory"),
    output:
        done("trajectory"),
    log:
        log_of("trajectory"),
    conda:
        ENVIRONMENT
    shell:
        script_of("trajectory")

# Takes score files. Gives tidy tables of accuracy.

from speechsyntax.models.family import ScoringStage
from speechsyntax.store.stage import stages_of


rule accuracy:
    """Accuracies with their intervals, and paired differences."""
    input:
        stimuli=made_by("stimuli"),
        scores=made_by(*stages_of(ScoringStage)),
        hours=made_by("split"),
    output:
        stored(
            "accuracy",
            "accuracy.csv",
            "table2.csv",
            "accuracy_over_seeds.csv",
            "differences.csv",
            "comparisons.csv",
            "voices.csv",
            "chosen_n.csv",
            "losses.csv",
        ),
    log:
        log_of("accuracy"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule item_table:
    """Every score and outcome, pair by pair."""
    input:
        stimuli=made_by("stimuli"),
        scores=made_by(*stages_of(ScoringStage)),
    output:
        stored("item_table", "items.csv"),
    log:
        log_of("item_table"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule trajectory:
    """Accuracy at each snapshot."""
    input:
        stimuli=made_by("stimuli"),
        scores=made_by("score_snapshots"),
        steps=made_by("train_apc"),
        hours=made_by("split"),
    output:
        stored("trajectory", "trajectory.csv"),
    log:
        log_of("trajectory"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule trajectory_on_test:
    """The same on the test set."""
    input:
        stimuli=made_by("stimuli"),
        scores=made_by("score_snapshots"),
        steps=made_by("train_apc"),
        hours=made_by("split"),
    output:
        stored("trajectory_on_test", "trajectory_test.csv"),
    log:
        log_of("trajectory_on_test"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule ceiling_table:
    """Whether the answers can be heard at all."""
    input:
        stimuli=made_by("stimuli"),
        scores=made_by("score_ceiling"),
    output:
        stored("ceiling_table", "ceiling.csv"),
    log:
        log_of("ceiling_table"),
    conda:
        ENVIRONMENT
    shell:
        MAKE

# Takes tidy tables. Gives figures, verdicts and the report.

from speechsyntax.store.stage import Result, stages_of


rule figure1:
    """Accuracy against n."""
    input:
        accuracy=made_by("accuracy"),
    output:
        stored("figure1", "figure1.pdf"),
    log:
        log_of("figure1"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule figure2:
    """Accuracy against the training step."""
    input:
        trajectory=made_by("trajectory"),
    output:
        stored("figure2", "figure2.pdf"),
    log:
        log_of("figure2"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule controls_figure:
    """The learners against their controls."""
    input:
        accuracy=made_by("accuracy"),
    output:
        stored("controls_figure", "controls.pdf"),
    log:
        log_of("controls_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule learners_figure:
    """Every learner beside its rivals and the ceiling."""
    input:
        accuracy=made_by("accuracy"),
        ceiling=made_by("ceiling_table"),
    output:
        stored("learners_figure", "learners.pdf"),
    log:
        log_of("learners_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule variants_figure:
    """The variants side by side."""
    input:
        accuracy=made_by("accuracy"),
    output:
        stored("variants_figure", "variants.pdf"),
    log:
        log_of("variants_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule learning_curve:
    """Accuracy against the hours heard."""
    input:
        accuracy=made_by("accuracy"),
    output:
        stored("learning_curve", "learning_curve.pdf", "learning_curve.csv"),
    log:
        log_of("learning_curve"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule concatenation_figure:
    """The GAN study's figure and its WAVs."""
    input:
        gan_tables=made_by("gan_tables"),
    output:
        stored("concatenation_figure", "concatenation.pdf", "concatenation_examples"),
    log:
        log_of("concatenation_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule claims:
    """A verdict on each of the papers' claims, and on each learner and phenomenon."""
    input:
        accuracy=made_by("accuracy"),
        confounds=made_by("stimulus_check"),
        trajectories=made_by("trajectory", "trajectory_on_test"),
        ceiling=made_by("ceiling_table"),
        gan_tables=made_by("gan_tables"),
    output:
        stored("claims", "claims.csv"),
    log:
        log_of("claims"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule methods:
    """A paragraph on what was done, and what to cite."""
    input:
        tables=made_by("accuracy", "ceiling_table", "gan_tables", "twins_table", "probes_table"),
    output:
        stored("methods", "methods.txt", "references.bib"),
    log:
        log_of("methods"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule report:
    """Everything on one page."""
    input:
        claims=made_by("claims"),
        figures=made_by(
            "figure1", "figure2", "controls_figure", "variants_figure", "concatenation_figure"
        ),
        tables=made_by("accuracy", "ceiling_table", "corpora_table", "gan_tables"),
        hours=made_by("learning_curve"),
        learners=made_by("learners_figure"),
        check=made_by("stimulus_check"),
        twins=made_by("twins_table", "twins_figure"),  # with twins.in_report
        probes=made_by("probes_table", "probes_figure"),  # with probes.in_report
        methods=made_by("methods"),
    output:
        stored("report", "report.html"),
    log:
        log_of("report"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule listening_page:
    """Outputs, controls and real words, for people to transcribe blind."""
    input:
        outputs=made_by("sweep", "surrogates"),
        models=made_by("train_gan", "adopt_gan"),
        real_words=made_by("tokens"),
    output:
        stored("listening_page", "listen.html"),
    log:
        log_of("listening_page"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule supplement:
    """Config, tables, scores and provenance in one archive, with no audio."""
    input:
        results=made_by(*stages_of(Result)),
    output:
        stored("supplement", "supplement.zip"),
    log:
        log_of("supplement"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE

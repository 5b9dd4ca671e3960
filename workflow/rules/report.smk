# Takes tidy tables. Gives figures, verdicts and the report.


rule figure1:
    """Accuracy against n."""
    input:
        needs("figure1"),
    output:
        done("figure1"),
    log:
        log_of("figure1"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("figure1")


rule figure2:
    """Accuracy against the training step."""
    input:
        needs("figure2"),
    output:
        done("figure2"),
    log:
        log_of("figure2"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("figure2")


rule controls_figure:
    """APC against its controls."""
    input:
        needs("controls_figure"),
    output:
        done("controls_figure"),
    log:
        log_of("controls_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("controls_figure")


rule concatenation_figure:
    """The GAN study's figure and its WAVs."""
    input:
        needs("concatenation_figure"),
    output:
        done("concatenation_figure"),
    log:
        log_of("concatenation_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("concatenation_figure")


rule claims:
    """A verdict on each of the papers' claims."""
    input:
        needs("claims"),
    output:
        done("claims"),
    log:
        log_of("claims"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("claims")


rule report:
    """Everything on one page."""
    input:
        needs("report"),
    output:
        done("report"),
    log:
        log_of("report"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        script_of("report")

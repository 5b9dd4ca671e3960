# From single words to two corpora with opposite rules, one set of pairs, and their contrast.
#
# In between, the ordinary rules read the corpora and the pairs, train, and score.


rule twin_voicing:
    """Voice the words, unless the user has recorded some."""
    input:
        unless_finished,
        voices=need("voices"),
    output:
        "results/store/twin_voicing/{name}/provenance.json",
    threads: compute_threads
    params:
        recipe=recipe,
    shell:
        python("twin_voicing.py {params.recipe} {output} --voices {input.voices}")


rule twin_words:
    """Trim each word's recordings, and count those that are dropped."""
    input:
        unless_finished,
        source=need("source"),  # or else the user's own files
    output:
        "results/store/twin_words/{name}/provenance.json",
    priority: 2
    params:
        recipe=recipe,
    shell:
        python("twin_words.py {params.recipe} {output} --source {input.source}")


rule twin_corpus:
    """Splice the sentences of the language, or of its twin."""
    input:
        unless_finished,
        takes=need("takes"),
    output:
        "results/store/twin_corpus/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python("twin_corpus.py {params.recipe} {output} --takes {input.takes}")


rule twin_pairs:
    """Splice the pairs that both are tested on, as a benchmark folder."""
    input:
        unless_finished,
        takes=need("takes"),
    output:
        "results/store/twin_pairs/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python("twin_pairs.py {params.recipe} {output} --takes {input.takes}")


rule score_text:
    """Score with a simple learner of one corpus's transcripts."""
    input:
        unless_finished,
        corpus=need("corpus"),
        stimuli=need("stimuli"),
    output:
        "results/store/score_text/{name}/provenance.json",
    params:
        recipe=recipe,
    shell:
        python(
            "score_text.py {params.recipe} {output} --corpus {input.corpus}"
            " --stimuli {input.stimuli}"
        )


rule twins_table:
    """Accuracy when trained on the language, minus accuracy when trained on its twin."""
    input:
        study=manifest("twins"),
        words=listed("twins", "words"),
        stimuli=listed("twins", "stimuli"),
        scores=listed("twins", "scores"),
    output:
        table=shared("results/twins.csv"),
        learners=shared("results/twins_learners.csv"),
        word_counts="results/twins_words.csv",
        about="results/details/twins_about.json",
    localrule: True
    script:
        "../scripts/twins_table.py"


rule twins_figure:
    """How far each learner carries an agreement, and which other rules it follows."""
    input:
        table=rules.twins_table.output.table,
        about=rules.twins_table.output.about,
        style=manifest("style"),
    output:
        figure=shared("results/twins.pdf"),
        pictures=directory("results/details/twins_pages"),
    localrule: True
    script:
        "../scripts/twins_figure.py"

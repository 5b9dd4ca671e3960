# Takes single words. Gives two corpora with opposite rules, one set of pairs, and their contrast.
#
# In between, the ordinary rules read the corpora and the pairs, train, and score.

from speechsyntax.models.family import ScoringStage
from speechsyntax.store.stage import stages_of


rule twin_voicing:
    """Voice the words, unless the user has recorded some."""
    input:
        voices=made_by("fetch_model"),
    output:
        stored("twin_voicing", "data"),
    log:
        log_of("twin_voicing"),
    conda:
        ENVIRONMENT
    threads: wanted_threads
    shell:
        MAKE


rule twin_words:
    """Trim each word's recordings, and count those that are dropped."""
    input:
        voiced=made_by("twin_voicing"),  # or the user's own files
    output:
        stored("twin_words", "tokens.npz", "takes.csv"),
    log:
        log_of("twin_words"),
    priority: 1
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule twin_corpus:
    """Splice the sentences of the language, or of its twin."""
    input:
        words=made_by("twin_words"),
    output:
        stored("twin_corpus", "data", "transcripts.txt"),
    log:
        log_of("twin_corpus"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule twin_pairs:
    """Splice the pairs that both are tested on, as a benchmark folder."""
    input:
        words=made_by("twin_words"),
    output:
        stored("twin_pairs", "data"),
    log:
        log_of("twin_pairs"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule score_text:
    """Score with a simple learner of one corpus's transcripts."""
    input:
        transcripts=made_by("twin_corpus"),
        stimuli=made_by("stimuli"),
    output:
        stored("score_text", "scores.txt"),
    log:
        log_of("score_text"),
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule twins_table:
    """Accuracy when trained on the language, minus accuracy when trained on its twin."""
    input:
        words=made_by("twin_words"),
        stimuli=made_by("stimuli"),
        scores=made_by(*stages_of(ScoringStage)),
    output:
        stored("twins_table", "twins.csv", "twins_learners.csv", "twins_words.csv"),
    log:
        log_of("twins_table"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE


rule twins_figure:
    """The differences, beside an example of each test."""
    input:
        table=made_by("twins_table"),
    output:
        stored("twins_figure", "twins.pdf"),
    log:
        log_of("twins_figure"),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        MAKE

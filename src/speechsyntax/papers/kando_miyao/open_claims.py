"""The question that the paper leaves open, asked of every learner, set of pairs and variant."""

from collections.abc import Iterator, Mapping

from speechsyntax.config.schema import BABYSLM_SETS, BASE
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.questions import open_questions
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.evaluation.verdicts import Claim
from speechsyntax.papers.kando_miyao.about import About, Shown


def open_claims(sets: list[Outcomes], about: About) -> Iterator[Claim]:
    for variant in [BASE, *about.variants]:
        for shown in about.shown:
            judged = set()
            for outcomes in _test_first(sets, shown.pair_set):
                stimuli = about.stimuli[sets.index(outcomes)]
                is_syntax = outcomes.design.gold.task == "syntactic"
                for learner, claim, verdict in open_questions(outcomes, variant):
                    run, scope = _run_and_scope(learner, shown, stimuli, variant, about)
                    if (run, claim) not in judged:
                        judged.add((run, claim))
                        subject, figure = _subject(learner, run), _figure_of(learner, variant)
                        yield Claim(
                            "controls", claim, run, "", verdict, scope, subject, figure, is_syntax
                        )


def _figure_of(learner: Scorer, variant: str) -> str:
    if variant != BASE:
        return "variants_figure"
    is_further_family = learner.corpus and learner.name != "apc"
    return "learners_figure" if is_further_family else "controls_figure"


def _test_first(sets: list[Outcomes], shown: str) -> list[Outcomes]:
    """The sets to judge on, test first: dev is too small to show that there is no effect."""
    names = BABYSLM_SETS[::-1] if shown in BABYSLM_SETS else [shown]
    return [outcomes for name in names for outcomes in sets if outcomes.pair_set == name]


def _subject(learner: Scorer, run: str) -> str:
    if learner.name == "apc":
        return f"APC trained on {run}"
    return f"The model {run.removeprefix('the model ')}"


def by_set(sets: list[Outcomes]) -> Mapping[str, Outcomes]:
    """Without the lexical task's sets, which have the same names."""
    return {s.pair_set: s for s in sets if s.design.gold.task == "syntactic"}


def _run_and_scope(
    learner: Scorer, shown: Shown, stimuli: str, variant: str, about: About
) -> tuple[str, str]:
    if learner.name == "apc":  # it goes by its corpus alone, as in the paper's claims
        parts = [learner.corpus]
        is_the_papers = shown.pair_set in about.papers_sets
        scope = shown.apc_scope if is_the_papers else shown.caption
    else:
        name = f"the model {learner.name}" if learner.name in about.corpora else learner.name
        corpus = about.corpora.get(learner.corpus or "")
        origin = f"Trained on {corpus.caption}" if corpus else "Not trained in this run"
        parts, scope = [name, learner.corpus], f"{origin}. Scored on {stimuli}."
    if shown != about.shown[0]:
        parts.append(f"set {shown.pair_set}")
    if variant != BASE:
        parts.append(f"variant {variant}")
        scope = f"Variant {variant}: {about.variants[variant]}. The base run: {scope}"
    return ", ".join(filter(None, parts)), scope

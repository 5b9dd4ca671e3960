"""The question that the paper leaves open, asked of every learner, set of pairs and variant."""

from collections.abc import Iterator, Mapping

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.questions import open_questions
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.evaluation.verdicts import Claim
from speechsyntax.papers.kando_miyao import stages
from speechsyntax.papers.kando_miyao.about import About, Shown
from speechsyntax.settings.schema import BABYSLM_SETS, BASE


def open_claims(sets: list[Outcomes], about: About) -> Iterator[Claim]:
    by_name = by_set(sets)
    for variant in [BASE, *about.variants]:
        # Each variant is one more try at finding an effect.
        tries = 1 if variant == BASE else 1 + len(about.variants)
        figure = stages.ControlsFigure.name if variant == BASE else stages.VariantsFigure.name
        for shown in about.shown:
            dev, test = BABYSLM_SETS
            has_larger = shown.pair_set == dev and test in by_name
            larger = by_name[test].of_variant(variant) if has_larger else None
            for outcomes in (
                own.of_variant(variant) for own in sets if own.pair_set == shown.pair_set
            ):
                for learner, claim, verdict in open_questions(outcomes, larger, tries):
                    run, scope = _run_and_scope(learner, shown, variant, about)
                    is_syntax = outcomes.design.gold.task == "syntactic"
                    subject = (
                        f"APC trained on {run}"
                        if learner.name == "apc"
                        else f"The model {run.removeprefix('the model ')}"
                    )
                    yield Claim(
                        "controls", claim, run, "", verdict, scope, subject, figure, is_syntax
                    )


def by_set(sets: list[Outcomes]) -> Mapping[str, Outcomes]:
    """Without the lexical task's sets, which have the same names."""
    return {own.pair_set: own for own in sets if own.design.gold.task == "syntactic"}


def _run_and_scope(learner: Scorer, shown: Shown, variant: str, about: About) -> tuple[str, str]:
    if learner.name == "apc":  # it goes by its corpus alone, as in the paper's claims
        parts = [learner.corpus]
        scope = shown.apc_scope if shown.pair_set in about.papers_sets else shown.caption
    else:
        name = f"the model {learner.name}" if learner.name in about.corpora else learner.name
        corpus = about.corpora.get(learner.corpus or "")
        origin = f"Trained on {corpus.speech}" if corpus else "Not trained in this run"
        parts, scope = [name, learner.corpus], f"{origin}. Scored on {shown.stimuli}."
    if shown != about.shown[0]:
        parts.append(f"set {shown.pair_set}")
    if variant != BASE:
        parts.append(f"variant {variant}")
        scope = f"Variant {variant}: {about.variants[variant]}. The base run: {scope}"
    return ", ".join(filter(None, parts)), scope

"""Kando & Miyao's claims, and for every learner the question that they leave open."""

from collections.abc import Iterator
from dataclasses import replace

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.questions import CHANCE, MARGIN, open_questions, rivals_of
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.verdicts import Claim, Rule, Verdict, untested
from speechsyntax.papers.kando_miyao.about import About, Shown
from speechsyntax.settings.schema import BASE
from speechsyntax.stimuli.gold import OVERALL

SOURCE = "Kando & Miyao"
ADJ_NOUN, NOUN_VERB = "adj_noun_order", "noun_verb_order"
KINDS = {"chat": "child-directed speech", "librispeech": "audiobooks"}
# Fixed, so that a verdict does not depend on which other claims a run can test.
RULE = Rule(CHANCE, MARGIN, comparisons=18)
EARLY_STEP = 100
# Phenomenon, kind of corpus, n, direction, and the claim in words.
ORDER_CLAIMS = [
    (ADJ_NOUN, "chat", range(2, 8), 1, "Adjective–noun order is captured for n = 2–7"),
    (NOUN_VERB, "librispeech", range(3, 6), 1, "Noun–verb order is captured for n = 3–5"),
    *(
        (NOUN_VERB, kind, range(9, 17), -1, "Noun–verb order falls below chance for n = 9–16")
        for kind in KINDS
    ),
]


def paper_claims(first_set: Outcomes, trajectory: Outcomes, about: About) -> Iterator[Claim]:
    shown = first_set.of_variant(BASE)
    for kind, speech in KINDS.items():
        corpora = [name for name, corpus in about.corpora.items() if corpus.kind == kind]
        for corpus in corpora or [f"(no corpus of {speech})"]:
            for source, claim, value, verdict in _paper_claims(shown, trajectory, corpus, kind):
                yield Claim(source, claim, corpus, value, verdict, about.shown[0].apc_scope)


def open_claims(sets: list[Outcomes], about: About) -> Iterator[Claim]:
    for variant in [BASE, *about.variants]:
        # Each variant is one more try at finding an effect.
        tries = 1 if variant == BASE else 1 + len(about.variants)
        for shown in about.shown:
            for outcomes in (own for own in sets if own.pair_set == shown.pair_set):
                for learner, claim, verdict in open_questions(outcomes.of_variant(variant), tries):
                    run, scope = _run_and_scope(learner, shown, variant, about)
                    yield Claim("controls", claim, run, "", verdict, scope)


def _run_and_scope(learner: Scorer, shown: Shown, variant: str, about: About) -> tuple[str, str]:
    if learner.name == "apc":  # it goes by its corpus alone, as in the paper's claims
        parts, scope = [learner.corpus], shown.apc_scope
    else:
        name = f"the model {learner.name}" if learner.name in about.corpora else learner.name
        parts, scope = [name, learner.corpus], shown.other_scope
    if shown != about.shown[0]:
        parts.append(f"set {shown.pair_set}")
    if variant != BASE:
        parts.append(f"variant {variant}")
        scope = f"Variant {variant}: {about.variants[variant]}. The base run: {scope}"
    return ", ".join(filter(None, parts)), scope


def _apc(outcomes: Outcomes, corpus: str) -> list[Scorer]:
    return [s for s in outcomes.pooled(Role.LEARNER) if (s.name, s.corpus) == ("apc", corpus)]


def _paper_claims(
    shown: Outcomes, trajectory: Outcomes, corpus: str, kind: str
) -> Iterator[tuple[str, str, str, Verdict]]:
    by_n = {int(scorer.labels["n"]): scorer for scorer in _apc(shown, corpus)}
    ns, phenomena = sorted(by_n), list(shown.design.rows)
    agreement = [name for name in phenomena if name.endswith("agreement")]

    for phenomenon, own_kind, claimed, direction, claim in ORDER_CLAIMS:
        if own_kind == kind:
            chosen = [n for n in ns if n in claimed]
            alone = controlled = untested("the run lacks this corpus, phenomenon or range of n")
            if chosen and phenomenon in phenomena:
                points = [by_n[n] for n in chosen]
                found = shown.design.estimate(shown.by_seed(*points), phenomenon)
                rivals = rivals_of(shown, points, phenomenon, direction)
                controlled = _at(RULE.beyond_controls(found, rivals, direction), chosen)
                alone = replace(
                    _at(RULE.departs(found, direction), chosen),
                    explained_by=controlled.explained_by,
                )
            yield SOURCE, claim, f"{'above' if direction > 0 else 'below'} 0.5 (Figure 1)", alone
            yield "controls", f"{claim}, beyond what controls show", "", controlled

    def near_chance(names: list[str], chosen: list[int], rule: Rule = RULE) -> Verdict:
        cells = {
            f"{name} at n = {n}": shown.design.estimate(shown.by_seed(by_n[n]), name)
            for name in names
            for n in chosen
            if name in phenomena and n in ns
        }
        return (
            rule.stays_near(cells)
            if cells
            else untested("the run lacks this corpus, phenomenon or n")
        )

    yield (
        SOURCE,
        "Word order is not captured at n = 1",
        "near 0.5 (Figure 1)",
        near_chance([ADJ_NOUN, NOUN_VERB], [1]),
    )
    yield (
        SOURCE,
        "Agreement stays near chance for every n",
        "near 0.5 (Figure 1)",
        near_chance(agreement, ns),
    )
    # The paper's own values reach 0.056 from chance, and it calls them close.
    overall = near_chance([OVERALL], ns, replace(RULE, margin=0.06))
    yield SOURCE, "Overall accuracy stays near chance for every n", "0.444–0.548 (Table 2)", overall
    for claim, value, verdict in _trajectory_claims(trajectory, corpus, kind, agreement):
        yield SOURCE, claim, f"{value} (Figure 2)", verdict


def _trajectory_claims(
    trajectory: Outcomes, corpus: str, kind: str, agreement: list[str]
) -> Iterator[tuple[str, str, Verdict]]:
    design = trajectory.design
    at_step = {int(s.labels["step"]): s for s in _apc(trajectory, corpus) if s.axis("n") == 3}
    steps = sorted(at_step)
    lacking = untested("the run lacks this corpus or phenomenon, or these steps of n = 3")

    def change(phenomenon: str, start: int, end: int, direction: int) -> Verdict:
        if start >= end or not {start, end} <= set(steps) or phenomenon not in design.rows:
            return lacking
        before, after = (trajectory.by_seed(at_step[step]) for step in (start, end))
        return replace(RULE, null=0, lowest=-1).departs(
            design.estimate(after - before, phenomenon), direction
        )

    yield (
        "Adjective–noun order rises in the first 100 steps",
        "a rise",
        change(ADJ_NOUN, 0, EARLY_STEP, 1),
    )
    if kind == "librispeech":
        last = max(steps, default=0)
        yield "Adjective–noun order then falls", "a fall", change(ADJ_NOUN, EARLY_STEP, last, -1)
        yield "Noun–verb order then rises", "a rise", change(NOUN_VERB, EARLY_STEP, last, 1)
    cells = {
        f"{name} at step {step}": design.estimate(trajectory.by_seed(at_step[step]), name)
        for name in agreement
        for step in steps
    }
    yield (
        "Agreement stays near chance throughout training",
        "near 0.5",
        RULE.stays_near(cells) if cells else lacking,
    )


def _at(verdict: Verdict, ns: list[int]) -> Verdict:
    return replace(verdict, reason=f"n = {', '.join(map(str, ns))}: {verdict.reason}")

"""`speechsyntax audit`: from a gold file and score files to tables, verdicts and a page."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from speechsyntax.evaluation.comparisons import comparisons_table
from speechsyntax.evaluation.items import write_items
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.plots.side_by_side import side_by_side
from speechsyntax.evaluation.questions import open_questions
from speechsyntax.evaluation.score_files import TrialScores, read_stored, read_trials
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.stimulus_check import CUES, check_stimuli
from speechsyntax.evaluation.tables import accuracy_table, over_seeds_table
from speechsyntax.evaluation.verdicts import Claim
from speechsyntax.io.files import file_digest
from speechsyntax.io.tables import write_table
from speechsyntax.models.controls.family import needing_no_corpus
from speechsyntax.report.claims import claims_table
from speechsyntax.report.examples import examples_of
from speechsyntax.report.html import drawn, write_page
from speechsyntax.report.references import bibtex
from speechsyntax.report.summary import on_syntax
from speechsyntax.report.used import Clips
from speechsyntax.settings.errors import UserError, some_of
from speechsyntax.settings.schema import Compute, Features, Figures, Scoring
from speechsyntax.stimuli.gold import OVERALL, Gold
from speechsyntax.store.layout import STORE, is_store
from speechsyntax.store.listing import printable
from speechsyntax.store.provenance import software
from speechsyntax.store.stage import Job, Stored

log = logging.getLogger(__name__)
WRITES = ("accuracy.csv", "differences.csv", "items.csv", "claims.csv", "report.html")
MAX_SCORE_FILES = 100  # every two models are compared
Scores = Mapping[Scorer, TrialScores]


def audit(
    gold_file: Path,
    models: Sequence[str],
    controls: Sequence[str],
    audio: Path | None,
    out: Path,
    clusters: Sequence[str] = (),
) -> None:
    """`models` and `controls` are score files, each as PATH or NAME=PATH."""
    files = _named([*models, *controls], taken=("copy", *CUES) if audio else ())
    _check_out(out, [gold_file, *files.values()])
    outcomes = Outcomes(gold_file, printable(gold_file.resolve().parent.name), clusters)
    gold = outcomes.design.gold
    roles = [Role.LEARNER] * len(models) + [Role.RIVAL] * len(controls)
    scores = {
        Scorer(name, role): read_trials(file, gold)
        for (name, file), role in zip(files.items(), roles, strict=True)
    }
    if audio:
        scores |= _corpus_free_controls(gold_file, gold, audio, clusters)
    for scorer, own in scores.items():
        outcomes.add(scorer, own.wins)

    pairs = outcomes.design.pairs.get(OVERALL) or outcomes.design.pairs[gold.task]
    caption = (
        f"Scored on {pairs:,} pairs from {printable(gold_file.name)}, in {gold.voices_in_words}."
    )
    limits = list(_limits(scores, gold, heard=bool(audio), has_own_controls=bool(controls)))
    scope = f"{caption} {_controls_in_words(scores)}"
    is_syntax = gold.task == "syntactic"
    claims = [
        Claim(
            "controls",
            claim,
            own.name,
            "",
            verdict,
            scope,
            f"The model {own.name}",
            "accuracy",
            is_syntax,
        )
        for own, claim, verdict in open_questions(outcomes)
    ]
    pooled = over_seeds_table([outcomes])
    accuracy = _across(pooled, outcomes)
    differences = comparisons_table([outcomes], own_controls=True).drop(
        columns=["corpus", "scorer"]
    )
    clips = Clips(str(audio), is_ours=False) if audio else None
    content = {
        "models": [scorer.name for scorer in outcomes.pooled(Role.LEARNER)],
        "caption": caption,
        "limits": limits,
        "frame_words": [outcomes.design.on_frame_words()],
        "figure": [drawn(page) for page in side_by_side(pooled, "role", caption, Figures())],
        "accuracy": accuracy,
        "found": list(on_syntax(claims)),
        "controls": [scorer.name for scorer in outcomes.pooled(Role.RIVAL)],
        "examples": list(examples_of(gold, outcomes.pair_set, clips, out)) * is_syntax,
        "references": bibtex(["lavechin2023babyslm"] * (gold.synthesiser == "WaveNet")),
        "claims": claims,
        "differences": differences,
        "files": _hashed({"gold file": gold_file, **files}),
        "software": software(),
    }

    out.mkdir(parents=True, exist_ok=True)
    write_table(accuracy_table([outcomes]), out / "accuracy.csv")
    write_table(differences, out / "differences.csv")
    write_table(claims_table(claims), out / "claims.csv")
    sets, scorers = [(outcomes.pair_set, gold)], [(0, scorer) for scorer in scores]
    write_items(sets, scorers, scores.values(), out / "items.csv")
    write_page("audit.html.jinja", content, out / "report.html")
    log.info("%s\n%s Open %s", accuracy.to_string(index=False), scope, out / "report.html")


def _named(typed: Sequence[str], taken: Sequence[str]) -> dict[str, Path]:
    """A file goes by its stem. Where stems recur, as in a/scores.txt, it goes by its folder."""
    if len(typed) > MAX_SCORE_FILES:
        raise UserError(f"An audit takes up to {MAX_SCORE_FILES} score files. Give them in parts.")
    given = [
        ("", own) if "=" not in own or Path(own).exists() else own.split("=", 1) for own in typed
    ]
    files = [Path(file).expanduser() for _, file in given]
    stems = [file.stem for (name, _), file in zip(given, files, strict=True) if not name]
    names = [
        printable(
            name or (file.absolute().parent.name if stems.count(file.stem) > 1 else file.stem)
        )
        for (name, _), file in zip(given, files, strict=True)
    ]
    for name, file in zip(names, files, strict=True):
        if [*names, *taken].count(name) > 1:
            raise UserError(f"{file}: another scorer is named '{name}' too. Write NAME={file}.")
    return dict(zip(names, files, strict=True))


def _check_out(out: Path, inputs: Sequence[Path]) -> None:
    if is_store(out / STORE.name):
        raise UserError(f"{out}: holds a pipeline run's results. Give --out another folder.")
    written = {(out / name).resolve() for name in WRITES}
    if lost := [file for file in inputs if file.resolve() in written]:
        raise UserError(f"{lost[0]}: would be written over. Give --out another folder.")
    page = out / "report.html"
    is_earlier_audit = page.is_file() and b"<p>An audit of " in page.read_bytes()
    if not is_earlier_audit and (own := [name for name in WRITES if (out / name).exists()]):
        raise UserError(f"{out / own[0]}: is not from an audit. Give --out another folder.")


def _corpus_free_controls(
    gold_file: Path, gold: Gold, audio: Path, clusters: Sequence[str]
) -> Scores:
    from speechsyntax.stimuli.extract import extract_stimuli  # torch, which takes seconds to load

    with tempfile.TemporaryDirectory() as scratch:
        folder, scores = Path(scratch), {}
        extract_stimuli(gold_file, audio, Features(), folder)
        for scorer, stage in needing_no_corpus(Stored(folder), Scoring()):
            stage.make(Job(folder / scorer.name, Compute(), files={}))
            scores[scorer] = read_stored(folder / scorer.name, gold)
        confounds = check_stimuli(folder, clusters)[1] if gold.task == "syntactic" else {}
        return scores | {Scorer(cue, Role.RIVAL, two_sided=True): s for cue, s in confounds.items()}


def _controls_in_words(scores: Scores) -> str:
    if rivals := [scorer.name for scorer in scores if scorer.role == Role.RIVAL]:
        return f"Controls: {', '.join(rivals)}."
    return (
        "No control ran, so this cannot rule out that the clips' length or sound alone gives the "
        "answer."
    )


def _limits(scores: Scores, gold: Gold, heard: bool, has_own_controls: bool) -> Iterator[str]:
    if not heard:
        yield (
            "That the clips' length, or how smoothly their sound changes, tells the two sentences "
            "apart. Give the audio with --stimuli, and controls will test both."
        )
    if not has_own_controls:
        yield (
            "That the model would prefer the same sentences without any training. Score the "
            "stimuli with an untrained copy of it, and give that file with --controls."
        )
    yield "That the model heard these sentences in training, or was chosen for doing well on them."
    yield "That another seed would do otherwise: the intervals are over words alone."
    voices = set(gold.trials.voice)
    for scorer, own in scores.items():
        if absent := sorted(voices - set(gold.trials.voice[~np.isnan(own.wins)])):
            yield (
                f"That {scorer.name} would do otherwise in the voices that it left out: "
                f"{some_of(absent)}."
            )


def _across(pooled: pd.DataFrame, outcomes: Outcomes) -> pd.DataFrame:
    """A row for each phenomenon, and a column for each scorer."""
    cells = pooled.assign(
        cell=[f"{row.accuracy:.4f} [{row.low:.2f}, {row.high:.2f}]" for row in pooled.itertuples()]
    )
    wide = cells.pivot_table("cell", "phenomenon", "scorer", "first", sort=False)
    if len(outcomes.design.phenomena) > 1:
        means = {s.name: outcomes.design.mean_of_phenomena(m) for s, m in outcomes.means.items()}
        wide.loc["mean over phenomena"] = {name: f"{mean:.4f}" for name, mean in means.items()}
    return wide.rename_axis(columns=None).reset_index(allow_duplicates=True)


def _hashed(files: Mapping[str, Path]) -> pd.DataFrame:
    rows = [(name, printable(str(file)), file_digest(file)) for name, file in files.items()]
    return pd.DataFrame(rows, columns=["name", "file", "SHA-256"])

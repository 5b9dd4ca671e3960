"""The learners under `scorers` and `benchmark.outside_scores`."""

import glob
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from speechsyntax.config.errors import Faults, missing
from speechsyntax.config.fields import each_of
from speechsyntax.config.schema import Scoring, UserScorer
from speechsyntax.evaluation.scorers import PLAIN, Role, Scorer
from speechsyntax.io.files import digest, file_digest
from speechsyntax.models.controls.family import NEEDING_NO_CORPUS, corpus_free_control
from speechsyntax.models.family import Scored, Study
from speechsyntax.models.users.arguments import (
    Arguments,
    argument_faults,
    clashing_axes,
    paths_in,
    points_of,
)
from speechsyntax.store.input_files import InputFiles, one_file
from speechsyntax.store.layout import SEEN_INPUTS
from speechsyntax.store.listing import find_files
from speechsyntax.store.steps import Step


def users_scorers(study: Study) -> Iterator[Scored]:
    scored = [*_score_files(study), *_functions(study)]
    yield from scored
    learners = dict.fromkeys(scorer.name for scorer, _ in scored if scorer.role == Role.LEARNER)
    if learners and study.config.scoring != Scoring():
        yield from _plain_controls(study, tuple(learners))


def _score_files(study: Study) -> Iterator[Scored]:
    for name, files in sorted(study.config.benchmark.outside_scores.items()):
        if file := files.get(study.stimuli.label):
            scorer, needs = Scorer(name, Role.LEARNER), {"stimuli": study.stimuli}
            yield study.scored(scorer, "outside_scores", needs=needs, files=one_file(file))


def _functions(study: Study) -> Iterator[Scored]:
    for name, scorer in sorted(study.config.scorers.items()):
        role = Role.RIVAL if scorer.control_for else Role.LEARNER
        who = Scorer(name, role, control_for=each_of(scorer.control_for))
        for point, arguments in points_of(who, scorer):
            yield Scored(point, _scoring_step(study, who, scorer, arguments))


def _scoring_step(study: Study, who: Scorer, scorer: UserScorer, arguments: Arguments) -> Step:
    config, stimuli = study.config, study.stimuli
    file, _, function = scorer.function.rpartition(":")
    reads = sorted([*(scorer.files or ()), *paths_in(arguments)])
    # Left out where they are not given, so that earlier scores keep their keys.
    given: dict[str, Any] = {"reads": reads} if reads else {}
    given |= {} if scorer.arguments is None else {"arguments": arguments}
    step = Step(
        "score_function",
        study.label_of(who),
        needs={"stimuli": stimuli, "source": stimuli.need("source")},
        files=stimuli.files,
        afresh=scorer.files is None,  # nothing tells whether what it reads has changed
        task=stimuli.settings["task"],
        split=stimuli.settings["split"],
        file=file,
        function=function,
        code=code_of(file, reads),
        trim_silence_db=config.scoring.trim_silence_db,
        features=config.features,
        **given,
    )
    # An earlier release guessed what these scores were made from. They stay, and are not used.
    while (SEEN_INPUTS / "scorers" / f"{step.name}.json").exists():
        step = step.corrected()
    step.unkeyed["batch_size"] = scorer.batch_size  # scores that depend on it are refused
    return step


def code_of(file: str, reads: Iterable[str]) -> str:
    """The hash of a function's file and of those that it reads."""
    read = sorted({found for entry in reads for found in _files_meant_by(entry)})
    if not read:
        return file_digest(Path(file))
    content = InputFiles({path: [path] for path in read}).content()
    return digest([file_digest(Path(file)), read, content])


def _files_meant_by(entry: str) -> Iterator[str]:
    """A file, all in a folder, or all that match a pattern."""
    matches = [entry] if Path(entry).exists() else glob.glob(entry, recursive=True)  # noqa: PTH207
    for path in map(Path, matches):
        files = [path / name for name in find_files(path, [""])] if path.is_dir() else [path]
        yield from (str(file) for file in files if "__pycache__" not in file.parts)


def _plain_controls(study: Study, learners: tuple[str, ...]) -> Iterator[Scored]:
    """A user's model does not follow all of `scoring`, so it needs rivals that do not either."""
    for control in NEEDING_NO_CORPUS:
        if control.name in study.config.controls.scorers:
            plain = replace(control, name=f"{PLAIN}{control.name}", control_for=learners)
            yield corpus_free_control(study, plain, control.name, Scoring())


def what_decides(step: Step) -> object:
    """What a step's scores depend on. A user's model hears the clips, and not their log-mels."""
    if step.rule == "outside_scores":
        return step.files and step.files.key
    if step.rule == "score_function" and step.settings["trim_silence_db"] is None:
        return digest(step.stored_settings | {"features": None})
    return step.key


def scorer_faults(
    key: str, scorer: UserScorer, learners: Mapping[str, UserScorer | None]
) -> Faults:
    file, _, function = scorer.function.rpartition(":")
    if file.lower().endswith(".py") and function.isidentifier():
        yield from missing(key, file, folder=False)
    else:
        advice = "should name a file and a function, as in 'mine.py:score'"
        yield key, f"{advice}, not {scorer.function!r}."
    for entry in scorer.files or ():
        if not any(_files_meant_by(entry)):
            yield f"{key}.files", f"'{entry}' matches no file. Fetch it first, or mend its name."
    yield from argument_faults(f"{key}.arguments", scorer)
    if not {*each_of(scorer.control_for)} <= {*learners}:
        named = ", ".join(learners) or "there is none"
        yield f"{key}.control_for", f"should name a model that is no control itself: {named}."
    for name in each_of(scorer.control_for):
        for axis in clashing_axes(scorer, learners.get(name) or scorer):
            yield f"{key}.arguments.{axis}", f"should be one value, or match the list of {name}."

"""Who scored each of an audit's files."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.evaluation.scorers import COLUMNS, Role, Scorer
from speechsyntax.models.users.arguments import WHOLE_NUMBER
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.store.layout import RESULTS, is_store
from speechsyntax.store.listing import printable
from speechsyntax.store.manifests import manifest_path
from speechsyntax.store.records import load_record

MAX_SCORE_FILES = 100  # every two models are compared


@dataclass(frozen=True)
class ScoreFile:
    name: str
    path: Path
    scorers: list[Scorer]  # several if a run's variants share it
    run: Path | None = None  # the results/ of the run that made it
    pair_set: str = ""  # as that run names it


def score_files(
    models: Sequence[str], controls: Sequence[str], taken: Sequence[str]
) -> list[ScoreFile]:
    """Each is typed as PATH or NAME=PATH. A pipeline's own file is what it was in its run."""
    if len(models) + len(controls) > MAX_SCORE_FILES:
        raise UserError(f"An audit takes up to {MAX_SCORE_FILES} score files. Give them in parts.")
    given = [_name_and_path(typed) for typed in (*models, *controls)]
    roles = [Role.LEARNER] * len(models) + [Role.RIVAL] * len(controls)
    files, study_of = [], cache(_study_of)  # a run's record is read once for all its files
    for name, (typed_name, path), role in zip(_names(given, taken), given, roles, strict=True):
        stored = None if typed_name else _in_its_run(name, path, study_of)
        # The user may make a control of one of the run's learners.
        if stored and (role == Role.LEARNER or stored.scorers[0].role == Role.RIVAL):
            files.append(stored)
        else:
            files.append(ScoreFile(name, path, [Scorer(name, role)]))
    if not any(file.scorers[0].role == Role.LEARNER for file in files):
        raise UserError(f"{files[0].path}: is a control of its run. Add a model's score file.")
    # The run's `untrained` suits APC alone, but the user has named it as a control here.
    others = tuple(file.name for file in files[: len(models)] if not file.run)
    return files[: len(models)] + [_also_suiting(others, file) for file in files[len(models) :]]


def as_points(files: Sequence[ScoreFile], axis: str) -> list[ScoreFile]:
    """Files whose names differ only in their last number become one scorer's points."""
    if axis in COLUMNS:
        raise UserError(f"--along: the tables have a column '{axis}' already. Use another word.")
    numbered: dict[tuple[str, Role], dict[int, ScoreFile]] = defaultdict(dict)
    for file in files:
        if not file.run and len(parts := WHOLE_NUMBER.split(file.name)) > 1:
            *before, number, after = parts
            name = ("".join(before).rstrip("-_. ") + after).strip("-_. ") or "model"
            points = numbered[name, file.scorers[0].role]
            if (other := points.setdefault(int(number), file)) is not file:
                raise UserError(f"{file.path}: has the same {axis} as {other.path}. Remove one.")
    # Controls at other points than a model's stay as they are, so that each faces all of those.
    wanted = [p.keys() for (_, role), p in numbered.items() if role == Role.LEARNER and len(p) > 1]
    curves = {who: points for who, points in numbered.items() if points.keys() in wanted}
    if not curves:
        raise UserError(
            "--along needs a model with several files, whose names differ only in their last "
            "whole number, as mine-1000.txt and mine-2000.txt do. NAME=FILE renames a file."
        )
    on_curves = [file for points in curves.values() for file in points.values()]
    others = [file for file in files if file not in on_curves]
    names = [*(name for name, _ in curves), *(file.name for file in others)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"With --along, two scorers are named '{twice[0]}'. Write NAME=FILE.")
    return [
        replace(points[number], scorers=[Scorer(*who).at(**{axis: number})])
        for who, points in curves.items()
        for number in sorted(points)
    ] + others


def _name_and_path(typed: str) -> tuple[str, Path]:
    is_named = "=" in typed and not Path(typed).exists()
    name, path = typed.split("=", 1) if is_named else ("", typed)
    return name, Path(path).expanduser()


def _names(given: Sequence[tuple[str, Path]], taken: Sequence[str]) -> list[str]:
    """A file goes by its stem. Where stems recur, as in a/scores.txt, it goes by its folder."""
    stems = [path.stem for name, path in given if not name]
    names = []
    for name, path in given:
        usual = path.absolute().parent.name if stems.count(path.stem) > 1 else path.stem
        names.append(printable(name or usual))
    for name, (_, path) in zip(names, given, strict=True):
        if [*names, *taken].count(name) > 1:
            raise UserError(f"{path}: another scorer is named '{name}' too. Write NAME={path}.")
    return names


def _study_of(store: Path) -> PairStudy | None:
    """The manifest of a run's present accuracy.csv."""
    manifest = store.parent / manifest_path("pairs").relative_to(RESULTS)
    return load_record(manifest, PairStudy) if is_store(store) and manifest.exists() else None


def _in_its_run(
    name: str, path: Path, study_of: Callable[[Path], PairStudy | None]
) -> ScoreFile | None:
    """None unless it is one of the files behind a run's present accuracy.csv."""
    folder = path.resolve().parent
    store = folder.parent.parent
    if path.name != "scores.txt" or not (study := study_of(store)):
        return None
    found = [scores for scores in study.scores if scores.folder.name == folder.name]
    if not found:
        return None
    pair_set = study.pair_sets[found[0].place].name
    return ScoreFile(name, path, [scores.scorer for scores in found], store.parent, pair_set)


def _also_suiting(models: tuple[str, ...], file: ScoreFile) -> ScoreFile:
    scorers = [
        replace(scorer, control_for=scorer.control_for + models) if scorer.control_for else scorer
        for scorer in file.scorers
    ]
    return replace(file, scorers=scorers)

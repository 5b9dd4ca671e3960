"""When a step counts as finished, and what becomes of a training whose data has changed."""

import json
import logging
import shutil
import sys
from pathlib import Path

import pytest

from speechsyntax.config.schema import Compute
from speechsyntax.store import code
from speechsyntax.store.code import fingerprint, shipped, text_digest
from speechsyntax.store.finished import Finished, keep_provenance
from speechsyntax.store.job import run_job
from speechsyntax.store.layout import KEPT_PROVENANCE, RECIPES, note_on
from speechsyntax.store.recipes import write_recipe
from speechsyntax.store.steps import Step

FEATURES = Step("features", "a")
SPLIT = Step("split", "a", needs={"shards": [FEATURES]})
TRAINING = Step("train_toy", "a", needs={"split": SPLIT})
SCORES = Step("score_toy", "a", needs={"run": TRAINING})
STEPS = [FEATURES, SPLIT, TRAINING, SCORES]
FILES = dict(zip(STEPS, ("frames.npy", "train.npy", "model.pt", "scores.txt"), strict=True))


def make(step, text="first", file=None, stops=False):
    """As Snakemake would run its job. A training keeps a model that it finds."""

    def main(given, offered):
        path = step.folder / (file or FILES[step])
        if not path.exists():
            path.write_text(text)
        if stops:
            raise KeyboardInterrupt

    step.done.unlink(missing_ok=True)
    write_recipe(step, Compute(), fixes=2)
    needs = [word for name, (need,) in step.needs.items() for word in (f"--{name}", need.done)]
    sys.argv = list(map(str, ["script", note_on(step.folder, RECIPES), step.done, *needs]))
    try:
        run_job(main, resumes=step is TRAINING)
    except SystemExit:
        return False
    return True


def unfinished(forced=None):
    keep_provenance(STEPS)
    finished = Finished(lambda step: step is forced)
    return [step for step in STEPS if not finished(step)]


@pytest.fixture(autouse=True, params=["today's", "released"])
def store(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr("gc.freeze", lambda: None)
    logger = logging.getLogger("speechsyntax")
    for name, value in (("handlers", []), ("propagate", True), ("level", logger.level)):
        monkeypatch.setattr(logger, name, value)
    assert all(map(make, STEPS))
    if request.param == "released":  # with no note of content or of the data
        shutil.rmtree(KEPT_PROVENANCE)
        (TRAINING.folder / "trained_on.json").unlink()
        for step in STEPS:
            step.done.write_text(json.dumps({"format": 1, "commit": "old"}))
    return request.param


def test_forcing_a_step_reaches_all_that_follows_it():
    assert unfinished() == [] and unfinished(SPLIT) == [SPLIT, TRAINING, SCORES]


def test_removed_data_that_comes_back_with_other_rounding_undoes_nothing():
    for step in (FEATURES, SPLIT):
        shutil.rmtree(step.folder)
    assert unfinished() == [FEATURES, SPLIT]
    assert not make(FEATURES, "rounded", stops=True) and unfinished() == [FEATURES, SPLIT]
    assert make(FEATURES, "rounded") and make(SPLIT, "rounded") and unfinished() == []
    assert make(TRAINING, "again") and (TRAINING.folder / "model.pt").read_text() == "first"


def test_trainings_and_scores_copied_without_their_data_are_finished():
    for folder in (FEATURES.folder, SPLIT.folder, KEPT_PROVENANCE, RECIPES):
        shutil.rmtree(folder, ignore_errors=True)
    assert unfinished() == [FEATURES, SPLIT]
    assert make(FEATURES, "rounded") and make(SPLIT, "rounded") and unfinished() == []


def test_a_change_reaches_past_a_removed_step():
    unfinished()
    shutil.rmtree(SPLIT.folder)
    assert make(FEATURES, "mended") and unfinished() == [SPLIT, TRAINING, SCORES]


def test_a_forced_step_that_is_stopped_leaves_what_followed_unfinished():
    unfinished()
    assert not make(SPLIT, stops=True) and unfinished() == [SPLIT, TRAINING, SCORES]


def test_a_repeated_training_is_scored_again_under_any_config():
    unfinished()
    shutil.rmtree(TRAINING.folder)
    assert unfinished() == [TRAINING, SCORES]
    assert make(TRAINING, "other weights") and unfinished() == [SCORES]


@pytest.mark.parametrize("stored", ["model.pt", "state.pt"])
@pytest.mark.parametrize("data", ["first", "other"])
def test_a_forced_change_of_data_sets_the_old_work_aside(store, stored, data):
    unfinished()
    (TRAINING.folder / "model.pt").rename(TRAINING.folder / stored)
    assert make(SPLIT, data) and make(TRAINING, "second")
    (kept,) = (path for path in TRAINING.folder.rglob(stored) if path.read_text() == "first")
    assert (kept.parent == TRAINING.folder) == (data == "first")
    is_the_old_model = (stored, data) == ("model.pt", "first")
    assert unfinished() == ([] if is_the_old_model else [SCORES])
    if store == "released":
        assert (json.loads(TRAINING.done.read_text())["commit"] == "old") == is_the_old_model


def test_unforced_half_a_training_is_never_resumed_on_other_data():
    unfinished()
    (SPLIT.folder / "train.npy").write_text("other")
    (TRAINING.folder / "model.pt").rename(TRAINING.folder / "state.pt")
    assert not make(TRAINING)
    assert "was begun on other data" in Path(TRAINING.folder / "log.txt").read_text()


def test_the_shipped_fingerprints_are_those_of_the_code():
    """If not: `python -m speechsyntax.store.code`, unless the edit is an experiment of yours."""
    assert len(shipped()) > 20
    assert shipped() == {file: f"{text_digest(file)} {fingerprint(file)}" for file in shipped()}


@pytest.mark.parametrize(
    ("edited", "counts"),
    [
        ('"""Why."""\nx = f(\n    1,  # one\n)\n', False),
        ("x = f(1.0)", True),
        ("x = f(True)", True),
        ("x = f(1, [])", True),
        ("x = g(1)", True),
    ],
)
def test_only_what_the_code_does_counts_as_an_edit(tmp_path, edited, counts):
    (tmp_path / "before.py").write_text("x = f(1)")
    (tmp_path / "after.py").write_text(edited)
    before, after = (fingerprint(tmp_path / name) for name in ("before.py", "after.py"))
    assert (before != after) == counts


def test_a_new_models_parts_count_as_its_code(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "PACKAGE", tmp_path / "speechsyntax")
    files = {
        "models/new.py": "import torch\nfrom speechsyntax.models import blocks",
        "models/blocks.py": "from speechsyntax.models.new import x\nimport speechsyntax.io.other",
        "io/other.py": "",
    }
    for name, text in files.items():
        (tmp_path / "speechsyntax" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "speechsyntax" / name).write_text(text)
    for cached in ("text_digest", "fingerprint", "_imported_by"):
        monkeypatch.setattr(code, cached, getattr(code, cached).__wrapped__)
    assert set(code.edits_to(["models/new.py"])) == {"models/new.py", "models/blocks.py"}

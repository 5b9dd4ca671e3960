"""A training whose data has changed under the same key."""

from pathlib import Path

import pytest

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import write_json
from speechsyntax.store.remaking import supersede
from speechsyntax.store.trainings import keeps_its_model, note_data

ITEMS, TRAINING = Path("results/store/items/a-1"), Path("results/store/train_gan/b-2")


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """As release 0.1.0 left it, with no note of the data."""
    import speechsyntax.gan.stages  # noqa: F401

    monkeypatch.chdir(tmp_path)
    for folder, needs in ((ITEMS, {}), (TRAINING, {"items": [str(ITEMS)]})):
        write_json(folder / "settings.json", {"needs": needs})
        write_json(folder / "provenance.json", {})
    (ITEMS / "items.npy").write_text("before")


@pytest.mark.parametrize("stored", ["model.pt", "state.pt"])
@pytest.mark.parametrize("data", ["before", "after"])
def test_a_forced_change_of_data_sets_the_old_work_aside(stored, data):
    (TRAINING / stored).touch()
    supersede([ITEMS])
    (ITEMS / "items.npy").write_text(data)
    (ITEMS / "tokens.csv").write_text("another account of the same data")
    assert keeps_its_model(TRAINING) == (stored == "model.pt" and data == "before")
    (kept,) = TRAINING.rglob(stored)
    assert (kept.parent == TRAINING) == (data == "before")


def test_unforced_a_model_is_kept_and_half_a_training_is_never_resumed_on_other_data():
    note_data(TRAINING)
    (ITEMS / "items.npy").write_text("after")
    (TRAINING / "state.pt").touch()
    with pytest.raises(UserError, match="was begun on other data"):
        keeps_its_model(TRAINING)
    (TRAINING / "state.pt").rename(TRAINING / "model.pt")
    assert keeps_its_model(TRAINING)

"""The settings of the log-mels that a model was trained on."""

from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Features
from speechsyntax.store.recipes import needs_in, stored_record
from speechsyntax.store.records import load_record, save_record, typed

NOTED_FEATURES = "features.json"


def note_features(training: Path) -> None:
    """So that a training's folder can be used away from its store."""
    save_record(training / NOTED_FEATURES, features_behind(training))


def features_behind(training: Path) -> Features:
    if (training / NOTED_FEATURES).exists():
        return load_record(training / NOTED_FEATURES, Features)
    store, record = training.parents[1], stored_record(training)
    try:
        while record["stage"] != "features":
            record = stored_record(store.joinpath(*needs_in(record)[0].parts[-2:]))
    except FileNotFoundError as error:
        raise UserError(
            f"{training}: does not say which features it was trained on, and {error.filename} is "
            "missing. Load it where it was trained, inside its results/store/."
        ) from error
    return typed(Features, record["settings"]["features"])

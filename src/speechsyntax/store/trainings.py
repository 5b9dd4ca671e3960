"""What becomes of a stored training when its job runs again.

Its key vouches for its settings and input files. Only a forced job can change the data under one
key, so a training notes what it read.
"""

import logging
import time
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import digest, file_digest, read_json, write_json
from speechsyntax.store.layout import RECORD, TRAINED_ON, products_in
from speechsyntax.store.recipes import needs_in, stored_record

log = logging.getLogger(__name__)
SUPERSEDED = "superseded.json"  # how earlier releases marked that a need was made again


def note_data(folder: Path) -> None:
    """Trainings of release 0.1.0 have no note, and get one before their data can change."""
    if (folder / RECORD).exists() and not (folder / TRAINED_ON).exists():
        write_json(folder / TRAINED_ON, {"data": data_of(folder)})


def keeps_its_model(folder: Path, needs_changed: bool) -> bool:
    """Make the folder ready to train in, and say whether that is left with nothing to do."""
    note_data(folder)
    is_trained, data = (folder / "model.pt").exists(), data_of(folder)
    if read_json(folder / TRAINED_ON)["data"] == data:
        (folder / SUPERSEDED).unlink(missing_ok=True)
        return is_trained
    if any(folder.glob("[!.]*.pt")):
        if needs_changed or (folder / SUPERSEDED).exists():
            _set_aside(folder)
        elif is_trained:  # its data was removed and made again, perhaps with other rounding
            return True
        else:
            raise UserError(
                f"{folder}: was begun on other data, so it is not resumed. "
                "To train again, move this folder away or remove it."
            )
    write_json(folder / TRAINED_ON, {"data": data})
    return False


def data_of(folder: Path) -> str:
    """The arrays and summaries in the folders that it needs. Their tables only describe those."""
    needs = [need for need in needs_in(stored_record(folder)) if need.is_dir()]
    files = [file for need in needs for file in products_in(need) if file.name != SUPERSEDED]
    return digest([file_digest(file) for file in files if file.suffix in (".npy", ".json")])


def _set_aside(folder: Path) -> None:
    aside = folder / time.strftime("earlier-%Y-%m-%d-%H%M%S")
    stored = [path for path in products_in(folder) if not path.name.startswith("earlier-")]
    aside.mkdir()
    for path in stored:
        path.rename(aside / path.name)
    log.info("its data has changed, so it trains again; the old model is in %s", aside)

"""The step that fetches a whole pretrained model."""

import re
from collections.abc import Sequence
from pathlib import Path

from speechsyntax.config.errors import Faults
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step

KNOWN_MODEL = re.compile(
    r"(whisper|wav2vec2|hubert|wavlm|(distil)?gpt2)(-(tiny|base|small|medium|large|v\d|960h))*"
)


def plan_whole_model(label: str, model: str) -> Step:
    if not Path(model).is_dir():
        return Step("fetch_model", label, whole=model)
    from speechsyntax.sources.pretrained import whole_model_in  # few plans need the hub's client

    files = {name: [str(file)] for name, file in whole_model_in(Path(model)).items()}
    return Step("fetch_model", label, files=InputFiles(files))


def model_name(name_or_folder: str) -> str:
    """For a report. A folder's name may be a person's, so only a known part of it is given."""
    if not Path(name_or_folder).is_dir():
        return name_or_folder
    known = KNOWN_MODEL.search(Path(name_or_folder).name.lower())
    return f"{known[0] if known else 'a model'} (from a local folder)"


def encoder_in_words(name_or_folder: str) -> str:
    name = model_name(name_or_folder)
    return f"{name} (without its padding to 30 s)" if "whisper" in name.lower() else name


def whole_model_faults(key: str, model: str, others: Sequence[str] = ()) -> Faults:
    if not Path(model).is_dir() and not re.fullmatch(r"\w[\w.-]*/[\w.-]+(@\S+)?", model):
        allowed = "".join(f"{other}, " for other in others)
        yield key, f"'{model}' is not {allowed}a folder, or a name like openai/whisper-tiny."

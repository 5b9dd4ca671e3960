"""Fetching voices and pretrained models from Hugging Face, so that later jobs need no network."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub.utils import disable_progress_bars

from speechsyntax.config.errors import UserError
from speechsyntax.io.progress import routine

VOICES = "rhasspy/piper-voices"
VOICES_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
# The defaults are pinned, so that an upload cannot change a result. Others get the latest,
# unless they are written as NAME@REVISION.
REVISIONS = {
    "en_US-john-medium": VOICES_REVISION,
    "en_US-ljspeech-medium": VOICES_REVISION,
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
}
WITH_WEIGHTS = ("*.json", "merges.txt", "*.model")  # settings and a tokenizer, and no code
# The second is for a model that lacks the first. Only tensors are ever read from it.
WEIGHTS = ("*.safetensors", "pytorch_model*.bin")


def fetch_voice(name: str) -> Path:
    """The .onnx file of a voice such as en_US-john-medium. Its .json lies beside it."""
    if name.count("-") != 2:
        raise UserError(f"{name} is neither a name like en_US-john-medium nor an .onnx file.")
    locale, speaker, quality = name.split("-")
    inside = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{name}.onnx"
    _fetch(VOICES, REVISIONS.get(name), f"{inside}.json")
    return _fetch(VOICES, REVISIONS.get(name), inside)


def model_files(voice: str | None, encoder: str | None, whole: str | None) -> dict[str, Path]:
    """Those of the one that is named."""
    if voice:
        onnx = fetch_voice(voice)
        return {"voice.onnx": onnx, "voice.onnx.json": Path(f"{onnx}.json")}
    if whole:
        return whole_model_in(_fetch_whole(whole))
    assert encoder
    files = ("config.json", "model.safetensors")
    return {name: _fetch(*_pinned(encoder), name) for name in files}


def _pinned(model: str) -> tuple[str, str | None]:
    repository, _, revision = model.partition("@")
    return repository, revision or REVISIONS.get(repository)


def _fetch_whole(model: str) -> Path:
    repository, revision = _pinned(model)
    for weights in WEIGHTS:
        with _fetching(model):
            fetched = snapshot_download(
                repository,
                revision=revision,
                allow_patterns=[*WITH_WEIGHTS, weights],
                ignore_patterns="*/*",
            )
        if any(Path(fetched).glob(weights)):
            break
    return Path(fetched)


def whole_model_in(folder: Path) -> dict[str, Path]:
    """Its files, by the place that they get in the store."""
    weights = next((pattern for pattern in WEIGHTS if any(folder.glob(pattern))), None)
    if not weights:
        raise UserError(
            f"{folder}: holds no weights as {' or '.join(WEIGHTS)}. Give another model."
        )
    files = sorted(file for pattern in (*WITH_WEIGHTS, weights) for file in folder.glob(pattern))
    return {f"model/{file.name}": file for file in files}


def copy_model(files: Mapping[str, Path], folder: Path) -> None:
    for name, source in files.items():
        if not source.is_file():
            raise UserError(f"{source}: is missing from the model's folder.")
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, folder / name)


def _fetch(repository: str, revision: str | None, file: str) -> Path:
    with _fetching(f"{repository}/{file}"):
        return Path(hf_hub_download(repository, file, revision=revision))


@contextmanager
def _fetching(what: str) -> Iterator[None]:
    """Say what is fetched in one line, since the hub's bars would cut into other jobs' lines."""
    routine.info("taking %s from Hugging Face, or from its cache", what)
    disable_progress_bars()
    try:
        yield
    except Exception as error:  # the hub's client has many errors, and one way out serves for all
        raise UserError(
            f"{what}: cannot be fetched from Hugging Face ({type(error).__name__}). "
            "Check the name and the network, or download the model and give its path."
        ) from error

"""Fetching Piper voices and Whisper from Hugging Face, so that later jobs need no network."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from huggingface_hub import hf_hub_download

from speechsyntax.settings.errors import UserError

VOICES = "rhasspy/piper-voices"
VOICES_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
# The defaults are pinned, so that an upload cannot change a result. Other names get the latest.
REVISIONS = {
    "en_US-john-medium": VOICES_REVISION,
    "en_US-ljspeech-medium": VOICES_REVISION,
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
}


def fetch_voice(name: str) -> Path:
    """The .onnx file of a voice such as en_US-john-medium. Its .json lies beside it."""
    if name.count("-") != 2:
        raise UserError(f"{name} is neither a name like en_US-john-medium nor an .onnx file.")
    locale, speaker, quality = name.split("-")
    inside = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{name}.onnx"
    _fetch(VOICES, f"{inside}.json", REVISIONS.get(name))
    return _fetch(VOICES, inside, REVISIONS.get(name))


def model_files(settings: Mapping[str, str]) -> dict[str, Path]:
    if "voice" in settings:
        voice = fetch_voice(settings["voice"])
        return {"voice.onnx": voice, "voice.onnx.json": Path(f"{voice}.json")}
    encoder, files = settings["encoder"], ("config.json", "model.safetensors")
    return {name: _fetch(encoder, name, REVISIONS.get(encoder)) for name in files}


def copy_model(files: Mapping[str, Path], folder: Path) -> None:
    for name, source in files.items():
        if not source.is_file():
            raise UserError(f"{source}: is missing from the model's folder.")
        shutil.copyfile(source, folder / name)


def _fetch(repository: str, file: str, revision: str | None) -> Path:
    try:
        return Path(hf_hub_download(repository, file, revision=revision))
    except Exception as error:  # the hub's client has many errors, and one way out serves for all
        raise UserError(
            f"{repository}/{file}: cannot be fetched from Hugging Face ({type(error).__name__}). "
            "Check the name and the network, or download the model and give its path."
        ) from error

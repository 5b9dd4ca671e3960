"""Synthetic speech from Piper."""

import json
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from speechsyntax.config.errors import UserError
from speechsyntax.io.audio import resample
from speechsyntax.store.recipes import stored_record

# By eSpeak's language codes. The languages that are not here are written in Latin letters.
LANGUAGES = {
    "ARABIC": "ar fa ku ps sd ug ur",
    "ARMENIAN": "hy hyw",
    "BENGALI": "as bn bpy",
    "CHEROKEE": "chr",
    "CJK": "cmn hak ja yue zh",
    "CYRILLIC": "ba be bg bs cv kk ky mk mn nog ru sr tt uk uz",
    "DEVANAGARI": "hi kok mr ne",
    "ETHIOPIC": "am ti",
    "GEORGIAN": "ka",
    "GREEK": "el grc",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "KATAKANA": "ja",
    "MALAYALAM": "ml",
    "MYANMAR": "my shn",
    "ORIYA": "or",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}
# A letter gives a phoneme or two. Where the voice names it or spells the word, it gives far more.
MOST_PHONEMES_FOR_A_LETTER = 4


def scripts_of_language(code: str) -> set[str]:
    """Those besides Latin, for a code such as ru or en-us."""
    language = code.lower().replace("_", "-").split("-")[0]
    return {script for script, languages in LANGUAGES.items() if language in languages.split()}


def script_of(letter: str) -> str:
    """The first word of its Unicode name, as in GREEK SMALL LETTER ALPHA."""
    return unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").split()[0]


class Voice:
    def __init__(self, name: str, model: Path, threads: int) -> None:
        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise UserError(f"{model}: is not a Piper voice with its .json ({error}).") from error
        self.piper = PiperVoice(session=session, config=config)
        self.language: str = config.espeak_voice
        self.scripts = scripts_of_language(self.language)
        self._is_readable = cache(self._can_read)

    def phonemes(self, text: str) -> str:
        """In IPA: all that the voice's network is given."""
        sentences = ("".join(sentence) for sentence in self.piper.phonemize(text))
        return unicodedata.normalize("NFC", " ".join(sentences))

    def unreadable(self, text: str) -> str:
        """The first character that the voice would name, spell or pass to another language."""
        return next((character for character in text if not self._is_readable(character)), "")

    def cannot_read(self, character: str) -> str:
        return (
            f"the voice {self.name} cannot read {character!r}. "
            "Choose a voice of the text's language, or write the word another way."
        )

    def _can_read(self, character: str) -> bool:
        if character.isascii() or character in "°ªº":  # every language has loanwords and numbers
            return True
        category = unicodedata.category(character)
        if category in ("So", "Sm", "Co", "Cn"):  # emoji, arrows and the like
            return False
        if category in ("Lm", "Nd") and self.scripts:
            return True
        if category[0] != "L":
            return category != "Nd"
        if category != "Lm" and (script := script_of(character)) != "LATIN":
            return script in self.scripts
        added = len(self.phonemes(f"ta{character.lower()}ta")) - len(self.phonemes("tata"))
        return added <= MOST_PHONEMES_FOR_A_LETTER

    def say(self, text: str, slowness: float = 1.0, pitch: float = 1.0) -> np.ndarray:
        """16 kHz samples. With both noise scales at 0, the same text gives the same samples."""
        if character := self.unreadable(text):
            raise UserError(f"{text!r}: {self.cannot_read(character)}")
        config = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=slowness * pitch)
        chunks = [chunk.audio_float_array for chunk in self.piper.synthesize(text, config)]
        if not chunks:
            raise UserError(f"The voice {self.name} finds nothing to say in {text!r}.")
        rate = round(self.piper.config.sample_rate * pitch)
        return 0.8 * resample(np.concatenate(chunks).astype(np.float32), rate)


def load_voices(folders: Iterable[Path], threads: int) -> list[Voice]:
    """From the folders that `fetch_model` filled."""
    return [
        Voice(stored_record(folder)["settings"]["voice"], folder / "voice.onnx", threads)
        for folder in folders
    ]

"""The suffixes that mark a recording, and one recording kept in several formats."""

import re
from collections import defaultdict

USUAL_SUFFIXES = (
    ".wav", ".flac", ".sph", ".aif", ".aiff", ".mp3", ".m4a", ".ogg", ".opus", ".mp4", ".mov",
)  # fmt: skip
FURTHER_SUFFIXES = (
    ".wave", ".bwf", ".rf64", ".w64", ".aifc", ".caf", ".au", ".snd", ".nist", ".shn", ".wv",
    ".ape", ".tta", ".m4b", ".aac", ".oga", ".mka", ".weba", ".wma", ".mp2", ".mpga", ".ac3",
    ".eac3", ".dts", ".spx", ".amr", ".awb", ".3ga", ".ra", ".dss", ".voc",
    ".mkv", ".webm", ".m4v", ".avi", ".wmv", ".asf", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts",
    ".vob", ".mxf", ".dv", ".flv", ".f4v", ".ogv", ".3gp", ".3g2", ".rm", ".rmvb",
)  # fmt: skip
# Where one recording comes in several formats, the first of these is read. New ones go last, so
# that a corpus keeps the files, and so the key, that it had.
AUDIO_SUFFIXES = USUAL_SUFFIXES + FURTHER_SUFFIXES
# Converters add a suffix to the one before, as in take.WAV.wav.
SUFFIXES = re.compile(rf"(?:{'|'.join(map(re.escape, USUAL_SUFFIXES))})*\.\w+$", re.IGNORECASE)


def preference(file: str) -> int:
    return AUDIO_SUFFIXES.index(file[file.rindex(".") :].lower())


def one_of_each(files: list[str]) -> list[str]:
    """Of take.wav, take.mp3 and take.WAV.wav, only the first is a recording."""
    formats, listed = defaultdict(list), set(files)
    for file in files:
        stem = SUFFIXES.sub("", file)
        # hello.au.wav is a conversion only if hello.au is there. Otherwise "au" is of its name.
        formats[SUFFIXES.sub("", stem) if stem in listed else stem].append(file)
    return [min(same, key=lambda file: (preference(file), len(file))) for same in formats.values()]

"""The files under a folder of training speech, and why any of them is left out."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from speechsyntax.config.errors import UserError
from speechsyntax.store.layout import is_store
from speechsyntax.store.listing import list_folder, printable, refuse_dangling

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
SAVED = "?f=save"  # TalkBank's addresses end so, and wget keeps it in the name
# Converters add a suffix to the one before, as in take.WAV.wav.
SUFFIXES = re.compile(rf"(?:{'|'.join(map(re.escape, USUAL_SUFFIXES))})*\.\w+$", re.IGNORECASE)
# Folders that sort files by their kind, and so say nothing of whose recording it is.
KINDS_OF_FOLDER = {
    "0wav", "annotation", "annotations", "audio", "converted", "eaf", "elan", "media", "mp3",
    "praat", "raw", "recordings", "rttm", "sound", "sounds", "textgrid", "textgrids", "transcripts",
    "video", "videos", "wav", "wavs",
}  # fmt: skip
DUPLICATE = "duplicate"
STIMULUS = "a benchmark's stimulus"
MADE_BY_PIPELINE = "made by the pipeline"
EXCLUDED = "excluded"
NOT_READ = "not read"
GAN_EXAMPLES = "concatenation_examples"
# What these rules store is there to be trained on. Other rules' sound is stimuli or outputs.
CORPUS_RULES = ("download", "demo_corpus", "demo_words", "twin_corpus")


def preference(file: str) -> int:
    return AUDIO_SUFFIXES.index(file[file.rindex(".") :].lower().removesuffix(SAVED))


def one_of_each(files: list[str]) -> list[str]:
    """Of take.wav, take.mp3 and take.WAV.wav, only the first is a recording."""
    formats, listed = defaultdict(list), set(files)
    for file in files:
        stem = SUFFIXES.sub("", file)
        # hello.au.wav is a conversion only if hello.au is there. Otherwise "au" is of its name.
        formats[SUFFIXES.sub("", stem) if stem in listed else stem].append(file)
    return [min(same, key=lambda file: (preference(file), len(file))) for same in formats.values()]


class Inventory:
    """`files` may be trained on, unless excluded. `left_out` has the others, with reasons."""

    def __init__(
        self, root: Path, suffixes: Collection[str], exclude: Sequence[str] | None = None
    ) -> None:
        if is_made_for_another_purpose(root.resolve()):
            raise UserError(
                f"{root}: holds what the pipeline made for another purpose. "
                "Point the path at your own recordings."
            )
        listing = list_folder(root, suffixes)
        way_out = "remove the link" if exclude is None else "add it to the corpus's exclude"
        lost = [link for link in listing.dangling if not is_excluded(name_of(link), exclude or ())]
        refuse_dangling(root, lost, way_out)

        self.root, self.files = root, listing.files
        self.left_out = dict.fromkeys(listing.dangling, EXCLUDED)
        self.left_out |= {file: f"{NOT_READ}: {_suffix_of(file)}" for file in listing.others}
        # Stored keys hold the excluded files of the usual formats, so those stay listed until the
        # split, and no others are.
        excluded = {f for f in self.files if is_excluded(name_of(f), exclude)} if exclude else set()
        self.leave_out((f for f in excluded if f.lower().endswith(FURTHER_SUFFIXES)), EXCLUDED)
        wanted = [file for file in self.files if file not in excluded]
        made = {link for link in listing.links if is_made_for_another_purpose(_target(root / link))}
        self.leave_out((file for file in wanted if _is_pipelines(file, made)), MADE_BY_PIPELINE)
        for gold in (file for file in listing.others if file.lower().endswith("gold.csv")):
            self.leave_out(stimuli_among(wanted, root, gold), STIMULUS)

    def leave_out(self, files: Iterable[str], reason: str) -> None:
        self.left_out |= dict.fromkeys(files, reason)
        self.files = [file for file in self.files if file not in self.left_out]

    def fates(self) -> list[tuple[str, str]]:
        return [(name_of(file), reason) for file, reason in self.left_out.items()]

    def keep_only(self, files: Collection[str], reason: str) -> None:
        self.leave_out(set(self.files) - set(files), reason)


def is_made_for_another_purpose(resolved: Path) -> bool:
    """Whether a path, with its links followed, is the pipeline's own and not a corpus."""
    for folder in (resolved, *resolved.parents):
        if folder.name.endswith(GAN_EXAMPLES):
            return True
        if is_store(folder):
            rule = resolved.relative_to(folder).parts[:1]
            return not set(rule) & set(CORPUS_RULES)
    return False


def stimuli_among(files: Iterable[str], root: Path, gold: str) -> list[str]:
    """Those that a gold file names, in any format. All paths are relative to `root`."""
    names, folder = _named_in(root / gold), gold[: gold.rfind("/") + 1]
    inside = (file for file in files if file.startswith(folder))
    stems = {file: composed(file.removeprefix(folder).rpartition(".")[0]) for file in inside}
    return [file for file, stem in stems.items() if {stem, stem.rpartition("/")[2]} & names]


def is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """A pattern is a recording's name, a folder, or a shell pattern."""
    return any(
        name == pattern or name.startswith(f"{pattern}/") or fnmatchcase(name, pattern)
        for pattern in (composed(pattern).rstrip("/") for pattern in patterns)
    )


def check_exclusions(corpus: str, patterns: Sequence[str], names: Sequence[str]) -> None:
    for pattern in patterns:
        if not any(is_excluded(name, [pattern]) for name in names):
            raise UserError(
                f"corpora.{corpus}.exclude: '{pattern}' matches no recording. "
                f"Their names look like '{names[0]}'."
            )


def name_of(file: str) -> str:
    """What tables, messages and `exclude` call a file."""
    return composed(printable(file))


def composed(name: str) -> str:
    """With each accent joined to its letter. macOS stores them apart, and others together."""
    return unicodedata.normalize("NFC", name)


def _named_in(gold: Path) -> set[str]:
    """The file names in a gold file, even a faulty one. Empty if the file is something else."""
    from speechsyntax.io.tables import read_table  # pandas, which few plans need

    try:
        names = read_table(gold, ("filename", "correct")).filename
    except UserError:
        return set()
    return {name[:-4] if name.lower().endswith(".wav") else name for name in names}


def _suffix_of(file: str) -> str:
    name = file.rpartition("/")[2]
    return printable(name[name.rindex(".") :].lower()) if "." in name else "no suffix"


def _target(link: Path) -> Path:
    return Path(os.path.realpath(link))  # `resolve` fails on a link to itself


def _is_pipelines(file: str, links: set[str]) -> bool:
    if f"{GAN_EXAMPLES}/" in file:
        return True
    return bool(links) and not links.isdisjoint([file, *map(str, PurePosixPath(file).parents)])

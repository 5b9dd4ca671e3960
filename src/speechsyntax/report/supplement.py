"""supplement.zip: what a paper's reader needs to check its numbers. It holds no audio or name."""

import json
import shutil
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from speechsyntax.evaluation.items import write_items
from speechsyntax.evaluation.score_files import read_scores, read_stored
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.papers.kando_miyao.setup import PairStudy
from speechsyntax.report import sharing
from speechsyntax.report.sharing import Pseudonyms, lasting_pseudonyms
from speechsyntax.stimuli.gold import Gold, read_gold, write_gold
from speechsyntax.stimuli.stored import write_score_file
from speechsyntax.store.layout import PROVENANCE
from speechsyntax.store.manifests import manifest_path
from speechsyntax.store.provenance import Steps
from speechsyntax.store.recipes import needs_in, stored_record
from speechsyntax.store.records import load_record
from speechsyntax.twins.about import MARKED
from speechsyntax.twins.marked import SAMPLED

PACKED = (".csv", ".pdf", ".txt", ".bib")  # so neither a folder of audio nor a page that embeds any
CONTENTS = """\
config.yaml      every setting of the run, with the defaults filled in
results/         the tables, the figures, a methods paragraph and its references
pairs/           the gold file of each set of pairs: its sentences, and which are grammatical
scores/          each scorer's score for each stimulus, named as in provenance.json
provenance.json  every step: its settings, its inputs' hashes, the commit and the packages

No audio, corpus transcript or model is here. Names such as speaker-1 and path-1 are pseudonyms,
whose key the authors keep. To check a number:
    speechsyntax evaluate pairs/SET.csv scores/SCORER.txt
If benchmark.clusters in config.yaml names columns for that set, add them after --clusters.
For the set marked-twins, if it is here, add its columns word1 to word6.
"""


class _Set(NamedTuple):
    name: str
    gold: Gold
    shared: Gold


def pack(config: Mapping[str, Any], results: Sequence[Path], steps: Steps, path: Path) -> None:
    """`results` are the run's files and manifests, and `steps` all that went into them."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        folder = Path(scratch)
        for name in ("results", "pairs", "scores"):
            (folder / name).mkdir()
        with lasting_pseudonyms() as pseudonym:
            sets = _sets(config, steps, pseudonym)
            settings = sharing.shared_settings(config, pseudonym)
            provenance = _provenance(steps, pseudonym) | _who_scored(results)
            for result in results:
                if result.suffix in PACKED:
                    _write_result(result, sets, pseudonym, folder / "results" / result.name)
        texts = {
            "README.txt": CONTENTS,
            "config.yaml": yaml.safe_dump(settings, allow_unicode=True),
            "provenance.json": json.dumps(provenance, indent=1, ensure_ascii=False),
        }
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
        for step in map(Path, steps):
            if step in sets:
                write_gold(sets[step].shared, folder / "pairs" / f"{step.name}.csv")
            elif (step / "scores.txt").exists():
                _write_scores(step, _scored_by(step, sets), folder / "scores" / f"{step.name}.txt")
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(filter(Path.is_file, folder.rglob("*"))):
                archive.write(file, file.relative_to(folder))


def _sets(config: Mapping[str, Any], steps: Steps, pseudonym: Pseudonyms) -> dict[Path, _Set]:
    """By the folder of their stimuli."""
    benchmark, sets = config["benchmark"], {}
    # A voice from the user's own file is listed by its path, so its name is not among these.
    public_voices = set(config["voices"]).union(*benchmark["voices"].values())
    for step in sorted(map(Path, steps)):
        if step.parent.name == "stimuli":
            name, gold = stored_record(step)["settings"]["split"], read_gold(step / "gold.csv")
            clusters = SAMPLED if name == MARKED else benchmark["clusters"].get(name, ())
            shared = sharing.shared_gold(gold, clusters, public_voices, pseudonym)
            sets[step] = _Set(name, gold, shared)
    return sets


def _scored_by(step: Path, sets: Mapping[Path, _Set]) -> _Set:
    """The set that a step scored, found by the records, which outlive a removed folder."""
    if step.parent.name == "score_ceiling":  # it hears the audio, and needs no stimuli
        settings = stored_record(step)["settings"]
        wanted = settings["task"], settings["split"]
        return next(pairs for pairs in sets.values() if (pairs.gold.task, pairs.name) == wanted)
    waiting = [step]
    while waiting[0] not in sets:
        waiting += needs_in(stored_record(waiting.pop(0)))
    return sets[waiting[0]]


def _provenance(steps: Steps, pseudonym: Pseudonyms) -> Steps:
    shared = {}
    for folder, record in steps.items():
        settings = record.get("settings", {})
        if Path(folder).parent.name == "fetch_model" and record.get("input_sha256"):  # a user's own
            settings = {}
        else:
            settings = sharing.shared_settings(settings, pseudonym)
        shared[sharing.shared_settings(folder, pseudonym)] = record | {"settings": settings}
    return shared


def _who_scored(results: Sequence[Path]) -> Steps:
    """From the manifests. The rest of them repeats the config, or the tables."""
    manifests = {str(path): read_json(path) for path in results if path.parent == PROVENANCE}
    return {
        name: {"scores": facts["scores"]} for name, facts in manifests.items() if "scores" in facts
    }


def _write_result(
    file: Path, sets: Mapping[Path, _Set], pseudonym: Pseudonyms, packed: Path
) -> None:
    if file.name == "items.csv":
        study = load_record(manifest_path("pairs"), PairStudy)
        listed = [sets[folder] for folder in study.stimuli]
        scores = (read_stored(folder, listed[place].gold) for place, _, folder in study.scores)
        scorers = [(place, scorer) for place, scorer, _ in study.scores]
        write_items([(pairs.name, pairs.shared) for pairs in listed], scorers, scores, packed)
    elif file.name == "voices.csv":
        shared = {
            (name, voice): shared_voice
            for name, gold, shared_gold in sets.values()
            for voice, shared_voice in zip(gold.trials.voice, shared_gold.trials.voice, strict=True)
        }
        rows = read_result(file).convert_dtypes()
        voices = [shared[row.split, row.voice] for row in rows.itertuples()]
        write_table(rows.assign(voice=voices), packed)
    elif file.name in sharing.TABLES:
        write_table(sharing.shared_table(file, pseudonym).convert_dtypes(), packed)
    else:
        shutil.copyfile(file, packed)


def _write_scores(step: Path, pairs: _Set, packed: Path) -> None:
    """Under the shared names. A user's own file may have comments, so it is never just copied."""
    ours, theirs = pairs.gold.trials, pairs.shared.trials
    if step.parent.name != "outside_scores" and ours.good.equals(theirs.good):
        shutil.copyfile(step / "scores.txt", packed)
        return
    names = dict(zip([*ours.good, *ours.bad], [*theirs.good, *theirs.bad], strict=True))
    scores = read_scores(step / "scores.txt")
    scored = sorted((names[name], score) for name, score in scores.items() if name in names)
    write_score_file(scored, packed.parent, packed.name)

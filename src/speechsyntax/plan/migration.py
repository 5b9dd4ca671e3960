"""New keys for the stored steps that a later fix would change, and for no others.

A fault in reading touches few people's files, and a new key for everyone would cost each of them
their trainings. So a step stored before the fix is compared, once, with what today's code reads.
The comparisons import their readers themselves, since most plans need none.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.inventory import is_excluded
from speechsyntax.corpora.recordings import Recording
from speechsyntax.gan.stages import CutTokens
from speechsyntax.io.files import read_json, write_json
from speechsyntax.sources.stages import load_voices
from speechsyntax.stimuli.stages import VoicePairs
from speechsyntax.store.layout import DONE, RECHECKS
from speechsyntax.store.recipes import recipe_path
from speechsyntax.store.stage import S, Stage
from speechsyntax.store.steps import FIXES, Step


def rechecked(
    step: Step[S], compare: Callable[[Step[S]], list[str]], exclude: Sequence[str] = ()
) -> Step[S]:
    """`compare` gives the names of the inputs that are now read otherwise."""
    # The finding outlives the old folder, or removing that would bring the old key back.
    finding = RECHECKS / f"{step.stage}-{step.name}.json"
    if not finding.exists():
        if not _predates_the_fixes(step):
            return step
        print(f"Checking {step.folder}, which an earlier release made…", file=sys.stderr)
        try:
            changed = compare(step)
        except FileNotFoundError:  # it was removed, and there is nothing to compare with
            changed = []
        if shown := [name for name in changed if not is_excluded(name, exclude)]:
            print(f"  It is made again, since it misread {some_of(shown)}.", file=sys.stderr)
        write_json(finding, {"changed": changed})
    if all(is_excluded(name, exclude) for name in read_json(finding)["changed"]):
        return step
    return step.corrected()


def _predates_the_fixes(step: Step[Stage]) -> bool:
    """A folder may have been removed to free space, while the models made from it remain."""
    record = step.done if step.folder.exists() else recipe_path(step.folder)
    return record.exists() and read_json(record).get("fixes", 0) < FIXES


def changed_segments(corpus: Corpus, step: Step[Stage]) -> list[str]:
    from speechsyntax.corpora.segments import load_segments, segment_table

    tables = load_segments(step.folder)[0], segment_table(corpus, _recordings(step))[0]
    before, now = (
        set(table[table.reason == ""][["recording", "start_ms", "end_ms"]].itertuples(index=False))
        for table in tables
    )
    return sorted({span.recording for span in before ^ now})


def changed_features(step: Step[Stage]) -> list[str]:
    from speechsyntax.corpora.segments import load_segments

    if not step.folder.exists():
        return [name for name, files in _recordings(step) if _is_mixed_otherwise(files[-1], 1)]
    table, problems = load_segments(step.folder)
    kept, silent = (set(table.recording[table.reason == why]) for why in ("", "digital silence"))
    # Miswiring shows in the first block. Where it silenced something, the whole is looked at.
    return list(problems) + [
        name
        for name, files in _recordings(step)
        if (name in kept or name in silent)
        and _is_mixed_otherwise(files[-1], None if name in silent else 1)
    ]


def changed_stimuli(step: Step[Stage]) -> list[str]:
    files = _recordings(step)
    if step.folder.exists():  # the benchmark's folder may hold other sound too
        used = set(read_json(step.folder / "names.json")["names"])
        files = [file for file in files if file.name[:-4] in used]
    return [name for name, (file,) in files if _is_mixed_otherwise(file, None)]


def changed_tokens(root: Path, step: Step[CutTokens]) -> list[str]:
    from speechsyntax.stimuli.words.tokens import load_tokens, read_tokens

    files = [name for name, _ in _recordings(step)]
    try:
        found = read_tokens(root, files, step.spec.words)[0]
    except UserError:  # the job gives the message
        found = []
    before, now = (
        Counter((token.source, token.audio.tobytes()) for token in tokens)
        for tokens in (load_tokens(step.folder / "tokens.npz"), found)
    )
    return sorted({source for source, _ in (before - now) + (now - before)})


def changed_voicing(step: Step[VoicePairs]) -> list[str]:
    from speechsyntax.stimuli.gold import ITEM, read_gold
    from speechsyntax.stimuli.pairs import read_pairs
    from speechsyntax.stimuli.voiceable import reasons_to_drop

    ((_, (table,)),) = _recordings(step)
    try:
        pairs = read_pairs(Path(table))
        voices = [voice for voice in step.spec.voices if (voice.folder / DONE).exists()]
        reasons_to_drop(pairs, load_voices(voices, threads=1))
    except UserError:  # the job gives the message
        return [table]
    if not (stored := step.folder / "data" / "gold.csv").exists():
        return []
    gold, read = read_gold(stored), pairs.table
    before = set(
        zip(gold.trials.phenomenon, gold.trials.good_text, gold.trials.bad_text, strict=True)
    )
    now = set(zip(read.phenomenon, read.grammatical, read.ungrammatical, strict=True))
    has_lost_items = ITEM in read and ITEM not in gold.own_columns
    return [table] if now != before or has_lost_items else []


def _recordings(step: Step[Stage]) -> list[Recording]:
    files = step.inputs.files if step.inputs else {}
    return [Recording(name, tuple(paths)) for name, paths in files.items()]


def _is_mixed_otherwise(file: str, blocks: int | None) -> bool:
    from speechsyntax.io.audio import is_plain_mix

    try:
        return not is_plain_mix(Path(file), blocks)
    except UserError:  # what was read of it before still stands
        return False

"""New keys for the stored steps that a later fix to a reader changes, and for no others.

A fault in reading touches few people's files, and a new key for everyone would cost each of them
their trainings. So a step stored before a fix is compared, once, with what today's code reads.
If they differ it gets another key, and its old folder stays.

To add a fix, write its comparison and list it in FIXES, under the next number.
The comparisons import their readers themselves, since most plans need none.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.corpora.formats import FORMATS
from speechsyntax.corpora.inventory import is_excluded
from speechsyntax.corpora.recordings import Recording
from speechsyntax.io.files import read_json, write_json
from speechsyntax.store.input_files import first_of, root_of
from speechsyntax.store.layout import RECHECKS, RECIPES, note_on
from speechsyntax.store.steps import Step

Comparison = Callable[[Step], list[str]]  # gives the names of the inputs now read otherwise
FIRST_FIX = 2
NEWLY_CHECKED = (
    ".ogg", ".oga", ".ogv", ".opus", ".spx", ".wma", ".wmv", ".asf", ".mkv", ".mka", ".webm",
    ".weba", ".avi", ".w64", ".au", ".snd", ".caf",
)  # fmt: skip


def migrated(step: Step, exclude: Sequence[str] = ()) -> Step:
    """A change to a file that `exclude` leaves out does not count."""
    for number, comparisons in FIXES.items():
        if step.files and step.rule in comparisons:
            changed = _changed_by(number, step, comparisons[step.rule], exclude)
            if not all(is_excluded(name, exclude) for name in changed):
                step = step.corrected()
    return step


def _changed_by(fix: int, step: Step, compare: Comparison, exclude: Sequence[str]) -> list[str]:
    # The finding outlives the old folder, or removing that would bring the old key back.
    finding = note_on(step.folder, RECHECKS)
    if fix > FIRST_FIX:
        finding = finding.with_suffix(f".{fix}.json")
    if finding.exists():
        return read_json(finding)["changed"]
    # A folder may have been removed to free space, while the models made from it remain.
    stored = step.done if step.folder.exists() else note_on(step.folder, RECIPES)
    if not stored.exists() or read_json(stored).get("fixes", 0) >= fix:
        return []
    print(f"Checking {step.folder}, which an earlier release made…", file=sys.stderr)
    try:
        changed = compare(step)
    except FileNotFoundError:  # it was removed, and there is nothing to compare with
        changed = []
    if shown := [name for name in changed if not is_excluded(name, exclude)]:
        print(f"  It is made again, since it misread {some_of(shown)}.", file=sys.stderr)
    write_json(finding, {"changed": changed})
    return changed


def changed_segments(step: Step) -> list[str]:
    from speechsyntax.corpora.segments import load_segments, segment_table

    corpus = step.settings["corpus"].as_corpus()
    if not FORMATS[corpus.kind].annotated:
        return []
    (stored, problems), (table, found) = (
        load_segments(step.folder),
        segment_table(corpus, _recordings(step)),
    )
    before, now = (
        set(rows[rows.reason == ""][["recording", "start_ms", "end_ms"]].itertuples(index=False))
        for rows in (stored, table)
    )
    return sorted({span.recording for span in before ^ now} | problems.keys() ^ found.keys())


def changed_annotations(step: Step) -> list[str]:
    return changed_segments(step) if step.settings["corpus"].kind == "segments" else []


def cut_off_files(step: Step) -> list[str]:
    from speechsyntax.io.audio import declared_seconds

    found = []
    for name, files in _recordings(step):
        try:
            if files[-1].lower().endswith(NEWLY_CHECKED):
                declared_seconds(Path(files[-1]))
        except UserError:
            found.append(name)
    return found


def cut_off_features(step: Step) -> list[str]:
    """A recording that was cut after its last span lost nothing."""
    from speechsyntax.corpora.segments import PAST_END, load_segments

    cut = cut_off_files(step)
    if not (cut and step.folder.exists() and FORMATS[step.settings["corpus"].kind].annotated):
        return cut
    table, _ = load_segments(step.folder)
    return sorted({*cut} & {*table.recording[table.reason == PAST_END]})


def changed_features(step: Step) -> list[str]:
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


def changed_stimuli(step: Step) -> list[str]:
    files = _recordings(step)
    if step.folder.exists():  # the benchmark's folder may hold other sound too
        used = set(read_json(step.folder / "names.json")["names"])
        files = [file for file in files if file.name[:-4] in used]
    return [name for name, (file,) in files if _is_mixed_otherwise(file, None)]


def changed_tokens(step: Step) -> list[str]:
    from speechsyntax.stimuli.words.tokens import load_tokens, read_tokens

    assert step.files
    files = step.files.files
    try:
        found = read_tokens(root_of(files), list(files), step.settings["words"])[0]
    except UserError:  # the job gives the message
        found = []
    before, now = (
        Counter((token.source, token.audio.tobytes()) for token in tokens)
        for tokens in (load_tokens(step.folder / "tokens.npz"), found)
    )
    return sorted({source for source, _ in (before - now) + (now - before)})


def changed_voicing(step: Step) -> list[str]:
    from speechsyntax.sources.voices import load_voices
    from speechsyntax.stimuli.gold import ITEM, read_gold
    from speechsyntax.stimuli.pairs import read_pairs
    from speechsyntax.stimuli.voicing import reasons_to_drop

    assert step.files
    table = str((root_of if step.settings.get("is_folder") else first_of)(step.files.files))
    try:
        pairs = read_pairs(Path(table))
        voices = [voice.folder for voice in step.needs["voices"] if voice.done.exists()]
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


def changed_recorded_pairs(step: Step) -> list[str]:
    from speechsyntax.stimuli.gold import read_gold
    from speechsyntax.stimuli.recorded import read_recorded

    assert step.files
    table = first_of(step.files.files)
    try:
        read = read_recorded(table)
    except UserError:  # the job gives the message
        return [str(table)]
    stored = read_gold(step.folder / "data" / "gold.csv").trials
    is_same = {*stored.good_text, *stored.bad_text} == {*read.grammatical, *read.ungrammatical}
    return cut_off_files(step) if is_same else [str(table)]


def _recordings(step: Step) -> list[Recording]:
    files = step.files.files if step.files else {}
    return [Recording(name, tuple(paths)) for name, paths in files.items()]


def _is_mixed_otherwise(file: str, blocks: int | None) -> bool:
    from speechsyntax.io.audio import is_plain_mix

    try:
        return not is_plain_mix(Path(file), blocks)
    except UserError:  # what was read of it before still stands
        return False


# By the fix's number, then by the rule. A job notes the highest number in its provenance.
FIXES: dict[int, dict[str, Comparison]] = {
    FIRST_FIX: {
        "segments": changed_segments,
        "features": changed_features,
        "stimuli": changed_stimuli,
        "tokens": changed_tokens,
        "voice_pairs": changed_voicing,
    },
    3: {
        "segments": changed_annotations,
        "features": cut_off_features,
        "tokens": cut_off_files,
        "recorded_pairs": changed_recorded_pairs,
        "voice_pairs": changed_voicing,
    },
}

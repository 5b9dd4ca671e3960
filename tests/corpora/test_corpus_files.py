"""Which files under a corpus's path are trained on, and that all the others are counted."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from commands import speechsyntax, write_yaml
from jobs import make_ahead
from plans import plan_in
from scipy.signal import resample_poly
from sounds import (
    babble,
    prepare,
    write_benchmark,
    write_librispeech,
    write_media,
    write_recording,
    write_rows,
    write_sound,
)

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus
from speechsyntax.features.shards import TrainingSet
from speechsyntax.io.audio import read_audio
from speechsyntax.plan.config import load_config
from speechsyntax.plan.studies import Plan
from speechsyntax.stimuli.by_sound import stimuli_in
from speechsyntax.stimuli.words.word_files import find_word_files
from speechsyntax.store.input_files import InputFiles


@pytest.fixture(autouse=True)
def two_recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sound(Path("audio/a.wav"), babble(1, 100))
    write_sound(Path("audio/b.wav"), babble(1, 101))
    write_benchmark(Path("babyslm/dev"), words=1)


def planned(path, kind="folder", **corpus):
    """The recordings that are read, the count of files by fate, and the split's key."""
    raw = {
        "corpora": {"mine": {"kind": kind, "path": path, **corpus}},
        "apc": {"n": [3]},
        "benchmark": {"path": "babyslm", "splits": ["dev"]},
        "twins": None,
    }
    plan = Plan(load_config(raw))
    shards = [step for step in plan.steps.values() if step.rule == "features"]
    corpora = plan.manifests["corpora"]
    (split,) = corpora.steps
    names = sorted(name for shard in shards for name in shard.files.files)
    return names, corpora.facts.files["mine"], split.key


def store_a_stimulus(results):
    (results / "store/_recipes").mkdir(parents=True)
    write_sound(results / "store/voice_pairs/dev-0/data/x.wav", babble(1, 7))
    write_sound(results / "concatenation_examples/y.wav", babble(1, 8))
    return (results / "store/voice_pairs/dev-0/data").resolve()


def test_a_corpus_that_holds_the_workspace_gets_no_stimulus_and_no_result():
    first = planned(".")
    assert first[:2] == (
        ["audio/a.wav", "audio/b.wav"],
        {"": 2, "a benchmark's stimulus": 8, "not read: .csv": 1},
    )
    store_a_stimulus(Path("results"))
    store_a_stimulus(Path("another-study/results"))
    assert planned(".") == first == planned(".", exclude=["results"])


def test_what_is_excluded_changes_no_key_and_a_pattern_must_name_a_recording():
    Path("audio/video").mkdir()
    Path("audio/video/a.mp4").touch()
    key = planned("audio", exclude=["video"])[2]
    Path("audio/video/b.mkv").touch()
    Path("audio/c.avi").touch()
    assert planned("audio", exclude=["video", "*.avi"])[2] == key
    Path("audio/a.txt").touch()
    with pytest.raises(UserError, match="matches no recording"):
        planned("audio", exclude=["a.txt"])


def test_stimuli_stay_out_as_links_as_copies_and_in_other_formats():
    voiced, stimulus = store_a_stimulus(Path("results")), next(Path("babyslm/dev").glob("*.wav"))
    Path("audio/folder").symlink_to(voiced)
    Path("audio/file.wav").symlink_to(voiced / "x.wav")
    Path("audio/link.wav").symlink_to(stimulus.resolve())
    shutil.copy(stimulus, "audio/renamed.wav")
    write_sound(Path(f"audio/test/{stimulus.stem}.flac"), babble(1, 9))
    shutil.copy("babyslm/dev/gold.csv", "audio/test")
    names, files, _ = planned("audio")
    assert names == ["a.wav", "b.wav"]
    assert (files["made by the pipeline"], files["a benchmark's stimulus"]) == (2, 3)


def test_a_stimulus_is_known_by_its_sound():
    stimuli = [read_audio(file, 9) for file in sorted(Path("babyslm/dev").glob("*.wav"))]
    write_sound(Path("audio/1.flac"), stimuli[0])
    write_sound(Path("audio/2.wav"), 0.1 * resample_poly(stimuli[1], 3, 1), 48_000)
    write_media(Path("audio/3.mp3"), stimuli[2], 16_000)
    write_sound(Path("audio/as long.flac"), babble(len(stimuli[0]) / 16_000, 102))
    names, files, _ = planned("audio")
    assert names == ["a.wav", "as long.flac", "b.wav"] and files["a benchmark's stimulus"] == 3

    write_librispeech(Path("books"), 2)
    shutil.copy("audio/1.flac", "books/train-clean-5/10/7/more.flac")
    assert planned("books", "librispeech")[1] == {"": 2, "a benchmark's stimulus": 1}


def test_a_stimulus_that_is_voiced_after_planning_stops_the_first_run(tmp_path, voice):
    write_sound(Path("audio/heard.flac"), voice.say("Cats nap."))
    write_rows(Path("pairs.csv"), [("good", "bad"), ("Cats nap", "Cats naps")])
    config = {
        "voices": ["en_US-john-medium"],
        "corpora": {"mine": {"kind": "folder", "path": "audio"}},
        "apc": {"n": [3]},
        "benchmark": {"pairs": {"dev": "pairs.csv"}},
    }
    write_yaml(Path("config.yaml"), config)
    with pytest.raises(AssertionError, match=r"heard\.flac\. Run again"):
        make_ahead(tmp_path, studies=["stimuli"])
    assert make_ahead(tmp_path, studies=["stimuli"]) == ["stimuli syntactic-dev"]
    files = plan_in(tmp_path).manifests["corpora"].facts.files["mine"]
    assert files == {"": 2, "a benchmark's stimulus": 1}

    shutil.rmtree("results/store/voice_pairs")
    assert make_ahead(tmp_path, studies=["stimuli"]) == ["voice_pairs dev"]
    shutil.rmtree("results/store/voice_pairs")
    write_sound(Path("audio/later.flac"), voice.say("Cats naps."))
    with pytest.raises(AssertionError, match=r"later\.flac\. Run again"):
        make_ahead(tmp_path, studies=["stimuli"])


def test_real_speech_is_found_as_by_comparing_every_waveform(reference_data):
    files = sorted(map(str, reference_data.glob("words/five/*.wav")))
    for number, file in enumerate(files[:10]):
        write_media(Path(f"copies/{number}.mp3"), read_audio(Path(file), 9), 16_000)
    corpus = [*sorted(map(str, Path("copies").iterdir())), *files[50:]]
    sounds = np.array([np.resize(read_audio(Path(f), 9), 16_000) for f in corpus + files[:50]])
    likeness = np.corrcoef(sounds)[: len(corpus), len(corpus) :].max(1)
    slowly = [file for file, best in zip(corpus, likeness, strict=True) if best > 0.8]
    assert stimuli_in(corpus, files[:50]) == slowly == corpus[:10]


def test_a_path_to_stimuli_is_refused_but_not_one_to_a_download():
    with pytest.raises(UserError, match="what the pipeline made"):
        planned(str(store_a_stimulus(Path("results"))))
    with pytest.raises(UserError, match=r"no audio files to train on.*stimulus"):
        planned("babyslm")
    write_librispeech(Path("results/store/download/mini-0/data"), 2)
    assert len(planned("results/store/download", "librispeech")[0]) == 2


def test_the_gans_words_hold_nothing_that_the_pipeline_made():
    store_a_stimulus(Path("results"))
    write_sound(Path("words/data/a.wav"), babble(1, 0))
    assert find_word_files(Path(), ["data"]).files == ["words/data/a.wav"]


@pytest.mark.parametrize("target", ["/unmounted/disk", "disk.2"])
@pytest.mark.parametrize("kind", ["folder", "chat", "librispeech"])
def test_a_link_that_leads_nowhere_stops_the_run_unless_excluded(kind, target):
    write_recording(Path("audio/day.cha"), 0)
    write_librispeech(Path("audio"), 1)
    names, _, key = planned("audio", kind)
    Path("audio/disk.2").symlink_to(target)
    with pytest.raises(UserError, match=f"audio/disk.2 -> {target}: the link leads nowhere"):
        planned("audio", kind)
    assert planned("audio", kind, exclude=["disk.2"])[::2] == (names, key)


def test_a_recording_that_links_to_itself_is_named_as_broken(tmp_path):
    Path("audio/loop.wav").symlink_to("loop.wav")
    files = InputFiles({"loop": ["audio/loop.wav"]})
    assert len(files.confirm(files.key)) == 64
    with pytest.raises(UserError, match=r"loop.wav cannot be read"):
        prepare(Corpus("folder"), Path("audio"), tmp_path)


def test_other_formats_and_copies_count_once_and_every_file_is_counted():
    key = planned("audio")[2]
    for name in (
        "a.mp3",
        "a.WAV.wav",
        "b.mkv",
        "b.mkv.flac",
        "notes.TXT",
        "more.txt",
        "README",
        ".DS_Store",
    ):
        Path("audio", name).touch()
    Path("audio/backup").mkdir()
    shutil.copy("audio/a.wav", "audio/backup")
    shutil.copy("audio/b.wav", "audio/b (1).wav")
    files = {"": 2, "duplicate": 6, "not read: .txt": 2, "not read: no suffix": 1}
    assert planned("audio") == (["a.wav", "b.wav"], files, key)


def test_files_of_one_name_and_size_are_no_copies_if_one_byte_differs():
    content = bytearray(Path("audio/a.wav").read_bytes())
    Path("audio/more").mkdir()
    Path("audio/more/a.wav").write_bytes(content)
    assert planned("audio")[0] == ["a.wav", "b.wav"]
    content[-1] ^= 1
    Path("audio/more/a.wav").write_bytes(content)
    assert planned("audio")[0] == ["a.wav", "b.wav", "more/a.wav"]


def test_an_excluded_copy_never_displaces_the_one_that_is_wanted():
    Path("audio/best").mkdir()
    shutil.copy("audio/a.wav", "audio/best")
    names, files, _ = planned("audio", exclude=["a.wav"])
    assert "best/a.wav" in names and files == {"": 2, "excluded": 1}


def test_every_file_of_a_chat_corpus_is_counted_once():
    write_recording(Path("audio/Lee/day.cha"), 0)
    shutil.copytree("audio/Lee", "audio/Lee copy")
    Path("audio/Lee/day.avi").touch()
    names, files, _ = planned("audio", "chat", media="audio/Lee")
    assert names == ["Lee/day.cha"]
    assert files == {"": 2, "duplicate": 3, "media without a transcript": 2}


def test_a_file_name_that_is_not_utf8(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    write_recording(Path("audio/day.cha"), 0)
    Path("audio", name).mkdir()
    for suffix in (".cha", ".wav"):
        Path(f"audio/day{suffix}").rename(f"audio/{name}/{name}{suffix}")
    assert planned("audio")[0] == ["a.wav", "b.wav", r"caf\xe9/caf\xe9.wav"]
    for kind, utterances in (("folder", 3), ("chat", 4)):
        split = prepare(Corpus(kind), Path("audio"), tmp_path / kind)
        assert TrainingSet(split).summary["utterances"] == utterances
    assert r"caf\xe9/caf\xe9.cha,0,1000" in speechsyntax("segments", "audio").stdout

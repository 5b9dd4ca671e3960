import shutil

import numpy as np
import pytest
import torch
from sounds import babble, write_benchmark, write_lexical, write_sound
from stores import random_walks, write_split

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Features, Scoring
from speechsyntax.evaluation.score_files import read_scores
from speechsyntax.features.logmel import LogMel
from speechsyntax.features.shards import TrainingSet
from speechsyntax.io.audio import read_audio
from speechsyntax.models.apc.model import untrained_model
from speechsyntax.models.apc.score import untrained_predictor
from speechsyntax.models.apc.settings import Untrained
from speechsyntax.models.controls.model import copy_predictor, linear_predictor
from speechsyntax.models.predictor import binned, score_stimuli
from speechsyntax.stimuli.extract import extract_stimuli
from speechsyntax.stimuli.locate import find_gold_files, gold_for
from speechsyntax.stimuli.stored import Stimuli

MELS = Features(mels=8)
FIRST, SECOND = "The_a0_w0_B", "The_w0_a0_B"


@pytest.fixture
def benchmark(tmp_path):
    write_benchmark(tmp_path / "dev", words=2)
    return tmp_path / "dev"


@pytest.fixture
def data(tmp_path):
    return TrainingSet(write_split(tmp_path / "split", random_walks(0)))


def stimuli_of(benchmark):
    extract_stimuli(benchmark / "gold.csv", benchmark, MELS, benchmark.parent / "stimuli")
    return Stimuli(benchmark.parent / "stimuli")


def scores_of(predictor, benchmark, **scoring):
    score_stimuli(predictor, stimuli_of(benchmark), Scoring(**scoring), benchmark.parent / "out")
    return read_scores(benchmark.parent / "out/scores.txt")


def frames_of(benchmark, name):
    return LogMel(MELS)(read_audio(benchmark / f"{name}.wav", 9))


@pytest.mark.parametrize("normalisation", ["corpus", "utterance"])
def test_scores_are_the_models_own_one_file_at_a_time(benchmark, data, normalisation):
    data.mean, data.std = data.mean - 3, data.std * 2
    options = {"n": 3, "seed": 1, "hidden": 16, "layers": 2, "normalisation": normalisation}
    scores = scores_of(
        untrained_predictor(data, Untrained(**options), torch.device("cpu")), benchmark
    )
    assert len(scores) == 32
    for name, score in scores.items():
        x = frames_of(benchmark, name)
        x = (x + 3) / 2 if normalisation == "corpus" else (x - x.mean(0)) / x.std(0)
        assert score == pytest.approx(
            untrained_model(8, 16, 2, 1).score(torch.tensor(x), 3).item(), 1e-5
        )


def test_copy_by_mean_and_by_sum(benchmark, data):
    x = frames_of(benchmark, FIRST)
    errors = [np.abs(x[t + 2] - x[t]).mean() for t in range(len(x) - 2)]
    predictor = copy_predictor(2, "corpus", data.mean, data.std)
    assert scores_of(predictor, benchmark)[FIRST] == pytest.approx(-np.mean(errors), 1e-5)
    assert scores_of(predictor, benchmark, reduction="sum")[FIRST] == pytest.approx(
        -sum(errors), 1e-5
    )


def test_the_linear_predictor_finds_a_linear_rule(tmp_path):
    waves = [np.sin(0.4 * np.arange(400)[:, None] + [phase, 2 * phase]) for phase in range(30)]
    data = TrainingSet(write_split(tmp_path, waves))
    held_out = [waves[0].astype("f")]
    assert np.median(linear_predictor(data, 4, "corpus", 3).errors(held_out)[0]) < 0.02
    assert np.median(copy_predictor(4, "corpus", data.mean, data.std).errors(held_out)[0]) > 0.5


def test_edge_silence_can_be_trimmed(benchmark, tmp_path):
    write_sound(benchmark / f"{FIRST}.wav", np.r_[np.zeros(3200), babble(0.3, 0), np.zeros(4800)])
    for decibels, frames in ((None, 78), (40, 32)):
        stimuli = stimuli_of(benchmark)
        durations = stimuli.cues(Scoring(trim_silence_db=decibels))["duration"]
        stimuli.write_scores(durations, tmp_path / "out")
        assert read_scores(tmp_path / "out/scores.txt")[FIRST] == pytest.approx(frames, abs=1)


def test_the_same_audio_is_scored_once_so_that_it_ties(benchmark):
    shutil.copy(benchmark / f"{FIRST}.wav", benchmark / f"{SECOND}.wav")
    stimuli = stimuli_of(benchmark)
    assert stimuli.rows[stimuli.names.index(FIRST)] == stimuli.rows[stimuli.names.index(SECOND)]
    assert len(stimuli.utterances) == 31


def test_a_missing_or_broken_stimulus_stops_the_run(benchmark):
    write_sound(benchmark / f"{FIRST}.wav", np.full(4000, np.nan), subtype="FLOAT")
    write_sound(benchmark / f"{SECOND}.wav", np.zeros(4000))
    with pytest.raises(UserError, match=f"(?s){FIRST}.*NaN.*{SECOND}.*silent"):
        stimuli_of(benchmark)
    (benchmark / f"{FIRST}.wav").unlink()
    with pytest.raises(UserError, match=f"lacks 1 of the 32 stimuli.*{FIRST}"):
        stimuli_of(benchmark)


def test_a_stimulus_without_a_score_stops_the_run(benchmark, data, tmp_path):
    with pytest.raises(UserError, match="no more than n = 28 frames"):
        scores_of(copy_predictor(28, "corpus", data.mean, data.std), benchmark)
    data.mean[0] = np.nan
    with pytest.raises(UserError, match="is NaN"):
        scores_of(copy_predictor(1, "corpus", data.mean, data.std), benchmark)
    assert not (tmp_path / "out/scores.txt").exists()


@pytest.mark.parametrize("frames", [3, 20, 57])
def test_the_error_profile_matches_stretching(frames):
    errors = np.random.default_rng(0).random(frames)
    assert binned(errors) == pytest.approx(np.repeat(errors, 20).reshape(20, frames).mean(1))


def test_sets_are_found_as_the_archives_unpack(tmp_path):
    write_benchmark(tmp_path / "dev_16", 1)
    write_benchmark(tmp_path / "syntactic/test", 1)
    write_benchmark(tmp_path / "__MACOSX/dev_16", 1)
    write_lexical(tmp_path / "more/dev")
    found = find_gold_files(tmp_path)
    assert gold_for(tmp_path, found, "syntactic", "dev", False) == tmp_path / "dev_16/gold.csv"
    assert (
        gold_for(tmp_path, found, "syntactic", "test", False)
        == tmp_path / "syntactic/test/gold.csv"
    )
    assert gold_for(tmp_path, found, "lexical", "dev", False) == tmp_path / "more/dev/gold.csv"
    with pytest.raises(UserError, match=r"no gold.csv for the lexical test set"):
        gold_for(tmp_path, found, "lexical", "test", True)

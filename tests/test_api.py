"""The Python API gives the pipeline's own numbers."""

import shutil

import numpy as np
import pytest
import soundfile
from commands import snakemake

from speechsyntax.api import UserError, load_model
from speechsyntax.evaluation.score_files import read_scores
from speechsyntax.io.audio import resample

pytestmark = pytest.mark.workflow
CLIP = "babyslm/dev/The_a0_w0_B.wav"


def test_it_scores_as_the_pipeline_does_with_the_features_that_it_trained_on(work, tmp_path):
    shutil.rmtree(work.folder / "results")
    work.change(features__hop_ms=20, features__mels=40)
    snakemake(work.folder, "--until", "score_apc")
    scores = read_scores(work.stored("score_apc/*/scores.txt"))
    training = work.stored("train_apc/*")
    models = [load_model(shutil.copytree(training, tmp_path / "elsewhere"))]
    (training / "features.json").unlink()  # as release 0.1.0 left it
    shutil.rmtree(work.folder / "results/store/features")
    models.append(load_model(training / "model.pt"))
    for model in models:
        ours = {name: model.score(work.folder / f"babyslm/dev/{name}.wav") for name in scores}
        assert ours == pytest.approx(scores, 1e-5)
    with pytest.raises(UserError, match="does not say which features"):
        load_model(shutil.copytree(training, tmp_path / "far/away"))


def test_samples_files_states_and_snapshots(work):
    model = load_model(work.stored("train_apc/*"))
    samples, _ = soundfile.read(work.folder / CLIP)
    assert model.score(samples) == pytest.approx(model.score(work.folder / CLIP), 1e-4)
    faster = resample(samples.astype("f"), 16_000, 48_000)
    soundfile.write(work.folder / "faster.wav", faster, 48_000, "FLOAT")
    assert model.score(faster, 48_000) == pytest.approx(model.score(work.folder / "faster.wav"))
    assert model.states(samples).shape == (1, 38, 8) and model.errors(samples).shape == (35,)
    untrained = load_model(work.stored("train_apc/*/snapshots/step0000000.pt"))
    assert untrained.score(samples) < model.score(samples)

    for audio, message in (
        (np.c_[samples, samples], "one channel"),
        (samples * 32768, "floats from −1 to 1"),
        (samples * np.nan, "floats from −1 to 1"),
        (samples[:500], "no more than n = 3 frames"),
    ):
        with pytest.raises(UserError, match=message):
            model.score(audio)
    with pytest.raises(UserError, match="is not a trained APC"):
        load_model(work.stored("split/*"))

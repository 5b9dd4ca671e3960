"""From speech to units: their sources, their fitting, and their store."""

import json
from functools import partial

import numpy as np
import pytest
import torch
import transformers
from encoders import write_encoder
from safetensors.torch import load_file, save_file
from sounds import babble
from stores import random_walks, write_split

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.units import store
from speechsyntax.models.units.settings import Quantising
from speechsyntax.models.units.source import Source, corpus_vectors
from speechsyntax.models.units.store import averaged, fit_centres, units_of
from speechsyntax.sources.speech_encoder import SpeechEncoder

CPU = torch.device("cpu")
FIVE = Quantising(unit_ms=30, count=5)


def plain_units(frames, centres, width, merge_repeats):
    units = []
    for start in range(0, len(frames), width):
        unit = np.linalg.norm(centres - frames[start : start + width].mean(0), axis=1).argmin()
        if not (merge_repeats and units[-1:] == [unit]):
            units.append(unit)
    return [len(centres), *units, len(centres)]


@pytest.mark.parametrize("seed", range(4))
def test_units_are_the_nearest_centres(seed):
    centres, merge_repeats = np.random.default_rng(seed).normal(size=(6, 8)), bool(seed % 2)
    for frames in random_walks(seed):
        found = units_of(averaged(frames, 1 + seed), centres, merge_repeats)
        assert found[:, 0].tolist() == plain_units(frames, centres, 1 + seed, merge_repeats)


def as_units(folder, utterances, made_from="a", seen=None):
    data = TrainingSet(write_split(folder / "mels", utterances))
    source = Source(FIVE, 10, "corpus", data, None, None, Compute(device="cpu"))
    own = partial(corpus_vectors, source, data.train.shards, None)

    def vectors(index):
        (seen if seen is not None else []).append(int(index["frames"].sum()))
        return own(index)

    (folder / "units").mkdir(exist_ok=True)
    store.write_corpus(data, vectors, FIVE, 10, 0, made_from, folder / "units")
    return data, TrainingSet(folder / "units"), np.load(folder / "units/centres.npy")


def test_the_corpus_keeps_its_utterances_in_their_order(tmp_path):
    mels, units, centres = as_units(tmp_path, random_walks(0))
    for before, after in ((mels.train, units.train), (mels.validation, units.validation)):
        every = np.arange(len(before))
        expected = [plain_units(x.astype("f"), centres, 3, True) for x in before.read(every)]
        assert [x[:, 0].tolist() for x in after.read(every)] == expected
    assert sum(units.summary["counts"]) == (units.train.index["frames"] - 1).sum()


def test_the_validation_set_does_not_move_the_centres(tmp_path):
    utterances = random_walks(0)
    louder = [x + 50 for x in utterances[:4]] + utterances[4:]
    assert (as_units(tmp_path / "a", utterances)[2] == as_units(tmp_path / "b", louder)[2]).all()


def test_a_hundred_times_the_speech_is_fitted_on_no_more(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "FITTED_VECTORS", 100)
    for count in (24, 2400):
        as_units(tmp_path / str(count), random_walks(0, count), seen=(seen := []))
        assert 300 <= seen[0] < 360


@pytest.mark.parametrize(
    ("is_stopped", "made_from", "passes"), [(True, "a", 0), (True, "b", 2), (False, "a", 2)]
)
def test_only_a_stopped_job_on_the_same_data_keeps_its_work(
    is_stopped, made_from, passes, tmp_path
):
    first = as_units(tmp_path, random_walks(0))[1].summary["counts"]
    if is_stopped:
        (tmp_path / "units/split.json").unlink()
    second = as_units(tmp_path, random_walks(0), made_from, seen := [])[1].summary["counts"]
    assert (len(seen), len(list(tmp_path.glob("units/units-*"))), second) == (passes, 1, first)


def test_more_units_than_sounds_are_refused():
    with pytest.raises(UserError, match=r"units.count is 5.*only 2 different"):
        fit_centres([np.eye(2, dtype="f")] * 9, 5, 0)


@pytest.mark.parametrize("kind", ["wav2vec2", "whisper"])
def test_an_encoder_gives_each_layer_for_a_clip_of_any_length(kind, tmp_path):
    encoder = SpeechEncoder(write_encoder(tmp_path, kind), CPU)
    first = encoder.states(babble(1, 0))
    assert encoder.frame_ms == 20 and len(first) == 3
    for seconds, frames in ((0.01, 5), (31, 1550)):
        assert len(encoder.states(babble(seconds, 0))[2]) == pytest.approx(frames, abs=3)
    assert np.array_equal(first, encoder.states(babble(1, 0)))
    assert not np.allclose(first, SpeechEncoder(tmp_path, CPU, 0).states(babble(1, 0)))


def test_whisper_at_its_full_length_is_whisper_as_it_comes(tmp_path):
    encoder, clip = SpeechEncoder(write_encoder(tmp_path, "whisper"), CPU), babble(30, 0)
    encoder.states(clip[:9000])
    mels = transformers.WhisperFeatureExtractor()(clip, sampling_rate=16_000, return_tensors="pt")
    plain = transformers.WhisperModel.from_pretrained(tmp_path).encoder(**mels).last_hidden_state
    assert encoder.states(clip)[-1] == pytest.approx(plain[0].detach().numpy(), abs=1e-5)


def test_an_encoder_that_would_mislead_is_refused(tmp_path):
    model = write_encoder(tmp_path / "model")
    corpus = TrainingSet(write_split(tmp_path / "mels", random_walks(0)))
    with pytest.raises(UserError, match="a multiple of its source's 20 ms"):
        Source(FIVE, 10, None, corpus, None, tmp_path, Compute(device="cpu"))
    too_deep = Source(Quantising(3), 10, None, corpus, None, tmp_path, Compute(device="cpu"))
    with pytest.raises(UserError, match="numbered 0 to 2"):
        list(too_deep.vectors([[babble(1, 0)]]))

    weights = load_file(model / "model.safetensors")
    del weights["encoder.layers.1.attention.k_proj.weight"]
    save_file(weights, model / "model.safetensors", {"format": "pt"})
    with pytest.raises(UserError, match=r"has no weights for encoder\.layers\.1"):
        SpeechEncoder(model, CPU)

    settings = model / "preprocessor_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"sampling_rate": 24_000}))
    with pytest.raises(UserError, match="does not take sound at 16,000 Hz"):
        SpeechEncoder(model, CPU)

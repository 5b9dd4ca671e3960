"""docs/examples/unit_lm.py, and pretrained models that come in other forms than safetensors."""

import re
import runpy
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sounds
import torch
import transformers
from commands import BIN, ROOT, speechsyntax, write_yaml
from encoders import write_encoder
from safetensors.torch import load_file

from speechsyntax.config.errors import UserError
from speechsyntax.sources import pretrained
from speechsyntax.sources.speech_encoder import SpeechEncoder

EXAMPLE = Path("docs/examples/unit_lm.py")
CLIPS = [sounds.babble(seconds, 0).astype("float32") for seconds in (0.3, 0.9, 0.5)]


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(ROOT / EXAMPLE)


@pytest.fixture
def parts(tmp_path):
    config = transformers.GPT2Config(vocab_size=9, n_embd=8, n_layer=1, n_head=2, bos_token_id=1)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path / "lm")
    np.save(tmp_path / "centres.npy", np.random.default_rng(0).normal(0, 0.02, (7, 8)))
    names = {"encoder": "encoder", "centres": "centres.npy", "language_model": "lm"}
    return {part: str(tmp_path / name) for part, name in names.items()} | {"first_token": 2}


@torch.no_grad()
def plain_score(clip, encoder, layer, centres, language_model, first_token):
    states = SpeechEncoder(Path(encoder), torch.device("cpu")).states(clip)[layer]
    nearest = ((states[:, None] - np.load(centres)) ** 2).sum(2).argmin(1)
    tokens = torch.tensor([[1, *(unit + first_token for unit, _ in groupby(nearest))]])
    assert tokens.shape[1] > 2  # or the centres would not matter
    model = transformers.AutoModelForCausalLM.from_pretrained(language_model)
    return -model(tokens, labels=tokens).loss.item()


@pytest.mark.parametrize("kind", ["wav2vec2", "hubert", "wavlm"])
@pytest.mark.parametrize("is_large", [False, True])
def test_a_batch_scores_as_the_plain_recipe_does(example, parts, kind, is_large):
    norms = {"do_stable_layer_norm": True, "feat_extract_norm": "layer"} if is_large else {}
    folder = write_encoder(Path(parts["encoder"]), kind, **norms)
    np.save(parts["centres"], SpeechEncoder(folder, torch.device("cpu")).states(CLIPS[1])[1][:7])
    expected = [plain_score(clip, layer=1, **parts) for clip in CLIPS]
    assert example["load"](layer=1, **parts)(CLIPS) == pytest.approx(expected, abs=1e-5)
    assert example["load"](layer=1, trained=False, **parts)(CLIPS) != pytest.approx(expected)


def with_pytorch_weights(folder, **further):
    torch.save(load_file(folder / "model.safetensors") | further, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    return folder


def test_pytorch_weights_load_and_code_among_them_is_not_run(example, parts, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    folder, cpu = write_encoder(tmp_path / "encoder", "wavlm"), torch.device("cpu")
    states, scores = SpeechEncoder(folder, cpu).states(CLIPS[0]), example["load"](layer=2, **parts)
    pretrained.copy_model(pretrained.whole_model_in(with_pytorch_weights(folder)), tmp_path)
    assert np.array_equal(SpeechEncoder(tmp_path / "model", cpu).states(CLIPS[0]), states)
    assert example["load"](layer=2, **parts)(CLIPS) == scores(CLIPS)

    with_pytorch_weights(write_encoder(folder), trap=Trap())
    with pytest.raises(UserError, match="might run code"):
        SpeechEncoder(folder, cpu)
    with pytest.raises(Exception, match="Weights only load failed"):
        example["load"](layer=2, **parts)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("weights", ["model.safetensors", "pytorch_model.bin"])
def test_a_revision_is_fetched_with_one_form_of_its_weights(tmp_path, monkeypatch, weights):
    def download(name, revision, allow_patterns, ignore_patterns):
        assert (name, revision) == ("lab/model", "step-1000")
        for file in map(Path, {"config.json", "modeling.py", "pytorch_model.bin", weights}):
            if any(map(file.match, allow_patterns)):
                (tmp_path / file).touch()
        return tmp_path

    monkeypatch.setattr(pretrained, "snapshot_download", download)
    files = pretrained.model_files(None, None, "lab/model@step-1000")
    assert {path.name for path in tmp_path.iterdir()} == {"config.json", weights}
    assert set(files) == {"model/config.json", f"model/{weights}"}


def test_the_example_takes_centres_from_the_hub_and_asks_for_a_revision(example, monkeypatch):
    fetched = example["fetched"]
    monkeypatch.setitem(fetched.__globals__, "hf_hub_download", lambda *a, revision: (*a, revision))
    assert fetched("lab/units@v1/km/500.npy") == ("lab/units", "km/500.npy", "v1")
    with pytest.raises(ValueError, match="neither a path nor OWNER/NAME@REVISION"):
        example["pretrained"](transformers.AutoModel, "lab/model")


@pytest.mark.workflow
def test_the_manual_goes_from_hub_models_to_a_verdict(tmp_path):
    page = (ROOT / "docs/your-model.md").read_text()
    section = page.partition("## From a model on the hub")[2].partition("\n## ")[0]
    config, commands = re.findall(r"```\w+\n(.*?)```", section, re.S)
    speechsyntax("init", tmp_path)
    shutil.copytree(ROOT / EXAMPLE.parent, tmp_path / EXAMPLE.parent)
    (tmp_path / "hub.yaml").write_text(config)
    sounds.write_benchmark(tmp_path / "dev", words=1)
    small = {"benchmark": {"pairs": {"own": "dev"}}, "controls": {"scorers": []}}
    write_yaml(tmp_path / "small.yaml", small)
    commands = commands.replace("envs/run python", sys.executable).replace("envs/run ", f"{BIN}/")
    script = commands.replace("hub.yaml", "hub.yaml small.yaml")
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True)

    claims = pd.read_csv(tmp_path / "results/claims.csv")
    assert set(claims.run) == {"mine"} and set(claims.verdict) == {"inconclusive"}
    assert claims.controls.str.startswith("mine-untrained").all()
    scores = pd.read_csv(tmp_path / "results/items.csv").groupby("scorer").good_score.mean()
    assert scores["mine-untrained"] == pytest.approx(-np.log(50_257), abs=1)
    assert abs(scores["mine"] - scores["mine-untrained"]) > 0.1
    made = {path.name for path in (tmp_path / "results").iterdir()}
    assert "report.html" in made
    assert made.isdisjoint({"ceiling.csv", "table2.csv", "chosen_n.csv", "losses.csv"})

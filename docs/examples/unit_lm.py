"""A spoken language model of the usual kind, as a scorer. docs/your-model.md shows its config.

    clip → a speech encoder's states → the nearest k-means centres → repeats merged → units
    score = the mean log-probability that a causal language model gives the units

Each part is a path, or is on Hugging Face as OWNER/NAME@REVISION. None of their code is run.
"""

from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download
from torch.nn.utils.rnn import pad_sequence

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
torch.backends.cudnn.allow_tf32 = False  # its rounding would make the units depend on the batch
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load(encoder, layer, centres, language_model, first_token=0, trained=True):
    """Unit 0 is the token `first_token`. If not `trained`, the language model is random."""
    extractor = pretrained(transformers.AutoFeatureExtractor, encoder)
    network = with_weights(transformers.AutoModel, encoder)  # HuBERT, WavLM or wav2vec 2.0
    if not 1 <= layer <= len(network.encoder.layers):
        raise ValueError(f"layer should be from 1 to {len(network.encoder.layers)}")
    del network.encoder.layers[layer:]
    if network.config.do_stable_layer_norm:  # then this norm comes after the last layer
        network.encoder.layer_norm = torch.nn.Identity()
    means = torch.tensor(np.load(fetched(centres)), dtype=torch.float32, device=DEVICE)
    model = with_weights(transformers.AutoModelForCausalLM, language_model)
    if not trained:
        torch.manual_seed(0)
        model = type(model)(model.config).to(DEVICE).eval()

    def units_of(clips):
        # The convolutions hear one clip at a time, as they would hear the padding too.
        inputs = [extractor(clip, sampling_rate=16000, return_tensors="pt") for clip in clips]
        frames = [network.feature_extractor(x.input_values.to(DEVICE))[0].T for x in inputs]
        padded, is_real = padded_with_mask(frames)
        projected = network.feature_projection(padded)
        projected = projected[0] if isinstance(projected, tuple) else projected
        states = network.encoder(projected, attention_mask=is_real).last_hidden_state
        return [
            torch.cdist(state[real], means).argmin(1).unique_consecutive()
            for state, real in zip(states, is_real, strict=True)
        ]

    @torch.no_grad()
    def score(clips):
        start = torch.tensor([model.config.bos_token_id], device=DEVICE)
        sentences = [torch.cat([start, units + first_token]) for units in units_of(clips)]
        tokens, is_real = padded_with_mask(sentences)
        logits = model(tokens, attention_mask=is_real, use_cache=False).logits
        return [
            -torch.nn.functional.cross_entropy(found[: len(sentence) - 1], sentence[1:]).item()
            for found, sentence in zip(logits, sentences, strict=True)
        ]

    return score


def padded_with_mask(rows):
    is_real = [torch.ones(len(row), dtype=torch.bool, device=DEVICE) for row in rows]
    return pad_sequence(rows, batch_first=True), pad_sequence(is_real, batch_first=True)


def pretrained(kind, name, **options):
    if Path(name).expanduser().exists():
        name, revision = Path(name).expanduser(), None
    else:
        name, revision = split_at_revision(name)
    return kind.from_pretrained(name, revision=revision, trust_remote_code=False, **options)


def with_weights(kind, name):
    options = {"dtype": torch.float32, "weights_only": True, "output_loading_info": True}
    model, report = pretrained(kind, name, **options)
    # transformers fills any gaps with random numbers. This one is used only in training.
    if lacking := set(report["missing_keys"]) - {"masked_spec_embed"}:
        raise ValueError(f"{name} has no weights for {sorted(lacking)[:3]}")
    return model.to(DEVICE).eval()


def fetched(file):
    """A .npy file with a row for each centre: a path, or OWNER/NAME@REVISION/FILE."""
    if Path(file).expanduser().exists():
        return Path(file).expanduser()
    name, rest = split_at_revision(file)
    revision, inside = rest.split("/", 1)
    return hf_hub_download(name, inside, revision=revision)


def split_at_revision(name):
    if "@" not in name:
        raise ValueError(f"{name} is neither a path nor OWNER/NAME@REVISION")
    return name.split("@", 1)

"""The baselines: the library calls that do each job's arithmetic, with no checks and no records.

Usage: python bare.py FUNCTION ARGUMENT…
Each imports only what it needs, since starting up is timed on both sides.
"""

import fnmatch
import pickle
import sys
import wave
import zipfile
from pathlib import Path

OUTPUT_SAMPLES = 32_768
FRAME_BYTES = 320  # 10 ms of a WAV


def _read(file):
    import soundfile

    return soundfile.read(file, dtype="float32")[0]


def _files(folder, pattern="*.wav"):
    return sorted(Path(folder).rglob(pattern))


def _accuracy(gold, scores):
    import pandas as pd

    scored = pd.read_csv(scores, sep=" ", names=["filename", "score"]).merge(gold)
    pairs = scored.pivot(index=["type", "id", "voice"], columns="correct", values="score")
    return (pairs[1] > pairs[0]).groupby("type").mean()


def accuracies(gold, folder, pattern):
    """Read the score files with pandas, take each one's accuracies, and draw them once."""
    import pandas as pd

    gold = pd.read_csv(gold)
    table = pd.concat([_accuracy(gold, file) for file in _files(folder, pattern)], axis=1)
    table.T.plot(subplots=True)[0].figure.savefig("bare.pdf")


def zipped_accuracies(archive):
    import pandas as pd

    with zipfile.ZipFile(archive) as zipped:
        gold = pd.read_csv(zipped.open(*fnmatch.filter(zipped.namelist(), "pairs/*.csv")))
        for name in fnmatch.filter(zipped.namelist(), "scores/*.txt"):
            _accuracy(gold, zipped.open(name))


def chat(folder):
    import pylangacq

    chat = pylangacq.read_chat(folder, strict=False)
    for utterance in chat.utterances():
        print(utterance.participant, utterance.time_marks)


def piper(table, *models):
    import csv

    from piper import PiperVoice, SynthesisConfig

    with Path(table).open() as file:
        sentences = {text for row in list(csv.reader(file))[1:] for text in row[1:]}
    config = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    for voice in map(PiperVoice.load, models):
        for text in sentences:
            with wave.open("bare.wav", "wb") as file:
                voice.synthesize_wav(f"{text}.", file, config)


def _log_mel(mels=80, hop=160):
    import torch
    import torchaudio

    power = torchaudio.transforms.MelSpectrogram(n_fft=400, hop_length=hop, n_mels=mels)
    return lambda audio: power(torch.from_numpy(audio)).clamp_min(1e-8).log().transpose(-1, -2)


def log_mels(folder):
    import torch

    torch.set_num_threads(1)  # as the job has
    log_mel = _log_mel()
    with Path("bare.bin").open("wb") as stored:
        for file in _files(folder, "*.flac"):
            stored.write(log_mel(_read(file)).half().numpy().tobytes())


def _apc():
    import torch

    torch.set_grad_enabled(False)
    lstm, output = torch.nn.LSTM(80, 512, 3).eval(), torch.nn.Linear(512, 80)
    return lambda x: (output(lstm(x)[0])[:-3] - x[3:]).abs().mean()


def lstm(folder):
    """On ready frames, in padded batches of like lengths."""
    import torch

    lengths, apc = sorted(file.stat().st_size // FRAME_BYTES for file in _files(folder)), _apc()
    for start in range(0, len(lengths), 64):
        batch = lengths[start : start + 64]
        apc(torch.randn(batch[-1], len(batch), 80))


def lstm_on_files(folder):
    log_mel, apc = _log_mel(), _apc()
    for file in _files(folder):
        apc(log_mel(_read(file)))


def ceiling(folder, recogniser, text_model):
    import torch
    import transformers

    torch.set_grad_enabled(False)
    processor = transformers.AutoProcessor.from_pretrained(recogniser)
    ctc = transformers.AutoModelForCTC.from_pretrained(recogniser)
    tokenizer = transformers.AutoTokenizer.from_pretrained(text_model)
    model = transformers.AutoModelForCausalLM.from_pretrained(text_model)
    heard = set()
    for file in _files(folder):
        inputs = processor(_read(file), sampling_rate=16_000, return_tensors="pt")
        heard.update(processor.batch_decode(ctc(**inputs).logits.argmax(-1)))
    for text in heard:
        tokens = tokenizer(f"{tokenizer.bos_token}{text.capitalize()}.", return_tensors="pt")
        model(tokens.input_ids, labels=tokens.input_ids)


def _whisper(folder):
    """The model, and a function that cuts its window from 30 s to the clips, as we do."""
    import torch
    import transformers

    torch.set_grad_enabled(False)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(folder)
    extractor, encoder = transformers.WhisperFeatureExtractor(), model.get_encoder()
    positions = encoder.embed_positions.weight

    def mels(clips):
        frames = encoder.config.max_source_positions = clips.shape[-1] // 320
        encoder.embed_positions = torch.nn.Embedding.from_pretrained(positions[:frames])
        options = {"sampling_rate": 16_000, "max_length": frames * 320, "return_tensors": "pt"}
        return extractor(clips, **options).input_features

    return model, mels


def whisper(asked, folder):
    """One pass over each stretch that our recogniser asks about, with a prompt of its length."""
    import numpy as np
    import torch

    (model, mels), clips = _whisper(folder), np.load(asked)
    for start in range(0, len(clips), 32):
        batch = clips[start : start + 32]
        prompt = torch.ones(len(batch), 9, dtype=torch.long)
        states = model.model(mels(batch), decoder_input_ids=prompt, use_cache=False)
        model.proj_out(states.last_hidden_state[:, -1]).softmax(1)


def whisper_states(audio, folder):
    model, mels = _whisper(folder)
    for file in _files(audio):
        model.get_encoder()(mels(_read(file)), output_hidden_states=True)


def generator(outputs):
    import torch

    torch.set_grad_enabled(False)
    layers, channels = [], [2048, 1024, 512, 256, 128, 64, 1]
    for place, stride in enumerate([4, 4, 4, 4, 4, 2]):
        sizes = channels[place], channels[place + 1], 25, stride, 12, stride - 1
        layers += [torch.nn.ReLU(), torch.nn.ConvTranspose1d(*sizes)]
    network = torch.nn.Sequential(*layers)
    for batch in torch.randn(int(outputs), 2048, 16).split(20):
        network(batch).tanh()


def noise(sweep):
    """Noise with each output's spectrum."""
    import numpy as np

    for file in _files(Path(sweep, "trained")):
        for audio in _read(file).reshape(-1, OUTPUT_SAMPLES):
            phases = np.fft.rfft(np.random.default_rng(0).standard_normal(len(audio)))
            np.fft.irfft(phases * np.abs(np.fft.rfft(audio)))


def _transcriber():
    from speechsyntax.gan.listening.transcriber import Network

    return Network(64, 3)


def fit(items):
    """The transcriber's network, for as many steps, on ready features."""
    import torch

    network, features = _transcriber(), torch.randn(int(items), 104, 64)
    adamw, labels = torch.optim.AdamW(network.parameters()), torch.zeros(32, 52, dtype=torch.long)
    for batch in features.split(32) * 15:
        adamw.zero_grad()
        torch.nn.functional.cross_entropy(network(batch), labels).backward()
        adamw.step()


def listen(outputs):
    import numpy as np
    import torch

    network, log_mel = _transcriber().eval(), _log_mel(64, 320)
    with torch.no_grad():
        for batch in log_mel(np.stack([_read(file) for file in _files(outputs)])).split(32):
            network(batch).softmax(1)


def both_listeners(items, outputs, asked, folder):
    import torch

    # As the command does, where the processor has bfloat16.
    with torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
        fit(items)
        listen(outputs)
        whisper(asked, folder)


def ridge(folds, store):
    import numpy as np
    from sklearn.linear_model import Ridge

    trials = pickle.loads(Path(folds).read_bytes())
    for file in _files(store, "states.npz"):
        for states in np.load(file).values():
            gaps = (states[::2] - states[1::2]).astype(float)
            for taught, tested in trials:
                probe = Ridge(alpha=gaps.shape[1], fit_intercept=False, solver="cholesky")
                probe.fit(gaps[taught], np.ones(taught.sum())).predict(gaps[tested])


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])

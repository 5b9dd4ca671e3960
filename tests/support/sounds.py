"""Small corpora in the real layouts, made of tones, and the steps that prepare them."""

import csv

import av
import numpy as np
import soundfile

from speechsyntax.config.schema import Features
from speechsyntax.corpora.formats import survey
from speechsyntax.corpora.recordings import in_shards
from speechsyntax.corpora.segments import save_segments, segment_table
from speechsyntax.features.extract import extract_shard
from speechsyntax.features.split import split_corpus

RATE = 16_000
PITCHES = {
    "oily": 300, "rag": 500, "suit": 800, "year": 1200, "water": 1800, "box": 2500,
    "greasy": 3300, "under": 4200,
}  # fmt: skip


def tone(seconds, hertz=1000, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def babble(seconds, seed):
    random = np.random.default_rng(seed)
    hertz = np.interp(
        np.arange(round(seconds * RATE)), np.arange(99) * 1600, random.uniform(200, 3000, 99)
    )
    return 0.4 * np.sin(2 * np.pi * hertz.cumsum() / RATE) + random.normal(0, 0.01, len(hertz))


def write_sound(path, audio, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, rate, **options)


def write_media(
    path, audio, rate=44_100, channels=2, xing=True, variable=False, video=False, delay=0
):
    """MP3, MP4 or MOV. With `delay`, the audio track starts that many seconds after the video."""
    path.parent.mkdir(parents=True, exist_ok=True)
    layout, is_mp3 = "stereo" if channels == 2 else "mono", path.suffix.lower() == ".mp3"
    with av.open(path, "w", options={} if xing else {"write_xing": "0"}) as container:
        options = {"abr": "1", "b": "96k"} if variable else {}
        stream = container.add_stream("mp3" if is_mp3 else "aac", rate, options, layout=layout)
        if video:
            pictures = container.add_stream("mpeg4", 1, width=16, height=16)
            for _ in range(int(len(audio) / rate + delay)):
                container.mux(
                    pictures.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8)))
                )
            container.mux(pictures.encode(None))
        frame = av.AudioFrame.from_ndarray(
            np.tile(audio.astype("f"), (channels, 1)), "fltp", layout
        )
        frame.sample_rate, frame.pts = rate, round(delay * rate)
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def write_tracks(path, tracks, codec, rate=48_000, default=None, **options):
    """Any container, by its suffix or `format`, with a mono track for each array."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", **options) as container:
        streams = [container.add_stream(codec, rate, layout="mono") for _ in tracks]
        for place, stream in enumerate(streams):
            stream.bit_rate = 64_000
            stream.disposition = av.stream.Disposition.default.value * (place == default)
        for stream, audio in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(audio.astype("f")[None], "flt", "mono")
            frame.sample_rate, frame.pts = rate, 0
            container.mux(stream.encode(frame))
            container.mux(stream.encode(None))


def pitch(audio):
    return np.abs(np.fft.rfft(audio)).argmax() * RATE / len(audio)


def chat_text(lines, media="take, audio", people="MOT Mother, FAT Father, CHI Target_Child"):
    """In `lines`, • stands for a bullet's delimiter."""
    body = "".join(f"{line}\n".replace(": ", ":\t", 1).replace("•", "\x15") for line in lines)
    return (
        f"@UTF8\n@Begin\n@Languages:\teng\n@Participants:\t{people}\n@Media:\t{media}\n{body}@End\n"
    )


def write_chat(path, lines, media=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(chat_text(lines, media or f"{path.stem}, audio"), encoding="utf-8")


def write_recording(path, seed):
    """Six seconds: four adult utterances of 3.6 s in all, and a child's."""
    spans = ["MOT: one . •0_1000•", "CHI: two . •1000_1500•", "MOT: three . •1600_2400•"]
    spans += ["FAT: four . •3000_4200•", "MOT: five . •5000_5600•"]
    write_chat(path, [f"*{span}" for span in spans])
    write_sound(path.with_suffix(".wav"), babble(6, seed))


def write_librispeech(root, count, subset="train-clean-5"):
    for number in range(count):
        speaker = 10 + number % 3
        path = root / subset / str(speaker) / "7" / f"{speaker}-7-{number:04d}.flac"
        write_sound(path, babble(0.5 + number % 4 / 4, number))


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_benchmark(folder, words=3):
    """The grammatical clip is the longer in adj_noun_order and the shorter in noun_verb_order."""
    rows = [("id", "filename", "voice", "type", "subtype", "correct", "transcription")]
    for kind, longer in (("adj_noun_order", 1), ("noun_verb_order", 0)):
        for pair in range(words**2):
            first, second = f"{kind[0]}{pair // words}", f"w{pair % words}"
            for voice in "BI":
                for correct, text in ((1, f"The {first} {second}"), (0, f"The {second} {first}")):
                    name = f"{text.replace(' ', '_')}_{voice}"
                    rows.append((f"{kind[0]}{pair}", name, voice, kind, kind, correct, text))
                    write_sound(
                        folder / f"{name}.wav", babble(0.3 + 0.1 * (correct == longer), len(rows))
                    )
    write_rows(folder / "gold.csv", rows)


def write_lexical(folder):
    """The word is the longer clip for two words of three."""
    rows = [("id", "filename", "voice", "frequency", "word", "phones", "length", "correct")]
    for number, word in enumerate(("null", "cat", "dog")):
        for correct, name in ((1, word), (0, f"z_ɪ_{number}")):
            rows.append((number, f"{name}-B", "B", "", word * correct, "", 3, correct))
            write_sound(
                folder / f"{name}-B.wav", babble(0.3 + 0.1 * (correct == (number > 0)), len(rows))
            )
    write_rows(folder / "gold.csv", rows)


def write_timit(root, speakers=3):
    """Each word is 0.3 s of its own pitch."""
    for speaker in range(speakers):
        folder = root / "TRAIN" / "DR1" / f"MABC{speaker}"
        words = [tone(0.3, hertz * (1 + speaker / 300)) for hertz in PITCHES.values()]
        write_sound(folder / "SA1.WAV", np.concatenate(words), format="NIST")
        lines = [
            f"{4800 * place} {4800 * (place + 1)} {word}\n" for place, word in enumerate(PITCHES)
        ]
        (folder / "SA1.WRD").write_text("".join(lines))


def prepare(corpus, root, work, validation_share=0.01, hours=None):
    """Segments, features and split, as the rules run them. Returns the split's folder."""
    shards, found = [], survey(corpus, root)
    corpus = found.settled or corpus
    for number, recordings in in_shards(found.recordings, corpus.shards).items():
        segments, features = work / f"segments{number}", work / f"features{number}"
        segments.mkdir(parents=True, exist_ok=True)
        save_segments(segments, *segment_table(corpus, recordings))
        extract_shard(segments, recordings, Features(), features)
        shards.append(features)
    (work / "split").mkdir(exist_ok=True)
    split_corpus("corpus", shards, corpus.exclude, validation_share, work / "split", hours)
    return work / "split"

import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
import soundfile
import sounds
from commands import jobs_in, snakemake, speechsyntax, write_yaml
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Config
from speechsyntax.io import progress
from speechsyntax.sources import addresses, pretrained, transfer
from speechsyntax.sources.downloads import download


@pytest.fixture
def serve(monkeypatch):
    """Serves a reply under a name on the loopback address, and gives its URL."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(transfer, "RETRY", transfer.RETRY.new(backoff_factor=0))
    replies, starts = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = replies[self.path]
            body, start = reply["body"], 0
            status = reply["errors"].pop(0) if reply["errors"] else 200
            version = f'"{self.path} {sha256(body)}"'  # so that a mirror's differs
            is_current = self.headers["If-Range"] in (None, version)
            if status == 200 and reply["ranges"] and self.headers["Range"] and is_current:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
                status = 206 if start < len(body) else 416
            starts.append(start)
            self.send_response(status)
            self.send_header("ETag", version)
            self.send_header("Content-Length", str(max(0, len(body) - start)))
            if status in (206, 416):
                sent = f"{start}-{len(body) - 1}" if status == 206 else "*"
                self.send_header("Content-Range", f"bytes {sent}/{len(body)}")
            self.end_headers()
            self.wfile.write(body[start : reply["sent"]])

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def serve(name, body, sent=None, errors=(), ranges=True):
        replies[f"/{name}"] = {"body": body, "sent": sent, "errors": [*errors], "ranges": ranges}
        return f"http://127.0.0.1:{server.server_port}/{name}"

    serve.starts = starts
    yield serve
    server.shutdown()
    server.server_close()


def tarred(name="LibriSpeech/a.flac", kind=tarfile.REGTYPE):
    packed, member = io.BytesIO(), tarfile.TarInfo(name)
    member.type, member.linkname, member.size = kind, "../outside", 5 * (kind == tarfile.REGTYPE)
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(b"sound"))
    return packed.getvalue()


def zipped(name="dev_16/z_ɪ.wav", content=b"sound"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def sha256(body):
    return f"sha256:{hashlib.sha256(body).hexdigest()}"


def test_archives_are_unpacked_and_then_removed(serve, tmp_path):
    body = tarred()
    download(serve("a.tar.gz", body), sha256(body), tmp_path / "a")
    download(serve("b.zip", zipped()), None, tmp_path / "b")
    assert (tmp_path / "a/data/LibriSpeech/a.flac").read_bytes() == b"sound"
    assert (tmp_path / "b/data/dev_16/z_ɪ.wav").read_bytes() == b"sound"
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == ["archive.json", "data"]


@pytest.mark.parametrize(
    ("reply", "checksum", "cause"),
    [
        ({"body": zipped(), "sent": 50}, None, "cut off"),
        ({"body": zipped()[:50]}, None, "not a whole archive"),
        ({"body": b"<html>Sign in</html>"}, None, "web page"),
        ({"body": b"<html>Sign in</html>"}, sha256(zipped()), "checksum"),
        ({"body": b"", "errors": [404]}, None, "404"),
    ],
    ids=["cut off", "damaged", "page", "checksum", "absent"],  # the checksum varies by the second
)
def test_a_bad_transfer_leaves_nothing_and_can_be_retried(serve, tmp_path, reply, checksum, cause):
    with pytest.raises(UserError, match=f"a.zip.*{cause}"):
        download(serve("a.zip", **reply), checksum, tmp_path)
    assert not (tmp_path / "data").exists()
    download(serve("a.zip", zipped()), None, tmp_path)
    assert (tmp_path / "data/dev_16").is_dir()


def cut_off(serve, folder, monkeypatch, body):
    monkeypatch.setattr(transfer, "CHUNK_BYTES", 10)
    with pytest.raises(UserError, match="cut off"):
        download(serve("a.zip", body, sent=50), None, folder)


@pytest.mark.parametrize(("ranges", "start"), [(True, 50), (False, 0)])
def test_a_download_goes_on_where_it_stopped_if_the_server_can(
    serve, tmp_path, monkeypatch, ranges, start
):
    body = zipped()
    cut_off(serve, tmp_path, monkeypatch, body)
    checksum = f"md5:{hashlib.md5(body).hexdigest()}"
    download(serve("a.zip", body, ranges=ranges), checksum, tmp_path)
    assert serve.starts == [0, 50, start]  # it tried once more by itself, and got no further
    assert (tmp_path / "data/dev_16/z_ɪ.wav").read_bytes() == b"sound"


def test_a_file_that_changed_meanwhile_is_fetched_whole(serve, tmp_path, monkeypatch):
    cut_off(serve, tmp_path, monkeypatch, zipped())
    download(serve("a.zip", zipped("new.wav")), None, tmp_path)
    assert serve.starts[-1] == 0 and (tmp_path / "data/new.wav").exists()


def test_a_download_that_was_killed_after_its_last_byte_ends(serve, tmp_path, monkeypatch):
    body = zipped()
    cut_off(serve, tmp_path, monkeypatch, body)
    (tmp_path / "incoming/archive.part").write_bytes(body)
    download(serve("a.zip", body), sha256(body), tmp_path)
    assert serve.starts[-1] == len(body) and (tmp_path / "data/dev_16").is_dir()


def test_a_servers_errors_are_waited_out(serve, tmp_path):
    download(serve("a.zip", zipped(), errors=[503, 429, 502]), None, tmp_path)
    assert len(serve.starts) == 4 and (tmp_path / "data/dev_16").is_dir()


@pytest.mark.parametrize("errors", [[503] * 6, [403]])
def test_a_mirror_is_tried_when_a_server_keeps_failing(serve, tmp_path, errors):
    body = zipped()
    download(serve("a.zip", body, errors=errors), None, tmp_path, [serve("mirror/a.zip", body)])
    assert len(serve.starts) == len(errors) + 1 and (tmp_path / "data/dev_16").is_dir()
    assert len(addresses.mirrors_of(addresses.librispeech_archive("train-clean-100")[0])) == 2


@pytest.mark.parametrize(("is_checked", "start"), [(True, 50), (False, 0)])
def test_a_mirror_goes_on_from_there_only_if_a_checksum_will_tell(
    serve, tmp_path, monkeypatch, is_checked, start
):
    monkeypatch.setattr(transfer, "CHUNK_BYTES", 10)
    body = zipped()
    mirrors = [serve("mirror/a.zip", body)]
    download(serve("a.zip", body, sent=50), sha256(body) if is_checked else None, tmp_path, mirrors)
    assert serve.starts == [0, 50, start] and (tmp_path / "data/dev_16").is_dir()


def test_parts_that_do_not_fit_together_are_fetched_once_more(serve, tmp_path, monkeypatch):
    cut_off(serve, tmp_path, monkeypatch, zipped())
    body = zipped("new.wav")
    download(serve("a.zip", body), sha256(body), tmp_path)
    assert serve.starts[-2:] == [50, 0] and (tmp_path / "data/new.wav").exists()


def test_a_download_reports_in_the_jobs_log_and_draws_no_bar(
    serve, tmp_path, monkeypatch, caplog, capsys
):
    monkeypatch.setattr(progress, "PROGRESS_SECONDS", -1)
    with caplog.at_level("INFO", progress.routine.name):
        transfer.transfer([serve("a.zip", bytes(2_500_000))], tmp_path / "a.zip", is_checked=True)
    assert caplog.messages[0].startswith("1 of 2 MB after")
    assert "B/s" not in capsys.readouterr().err


def test_the_hub_draws_no_bars(monkeypatch):
    enable_progress_bars()
    monkeypatch.setattr(
        pretrained, "hf_hub_download", lambda *_, revision: str(are_progress_bars_disabled())
    )
    assert pretrained.fetch_voice("en_US-john-medium").name == "True"


def test_only_the_default_models_are_pinned(monkeypatch):
    asked = []
    monkeypatch.setattr(
        pretrained, "hf_hub_download", lambda _, file, revision: asked.append(revision) or file
    )
    for voice in Config().voices:
        pretrained.model_files(voice, None, None)
    pretrained.model_files(None, "openai/whisper-tiny", None)
    assert [len(revision) for revision in asked] == [40] * 6
    pretrained.model_files("de_DE-thorsten-low", None, None)
    pretrained.model_files(None, "openai/whisper-base", None)
    assert asked[6:] == [None] * 4


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tar.gz", tarred("../../outside")),
        ("a.tar.gz", tarred("link", tarfile.SYMTYPE)),
        ("a.zip", zipped("../../outside")),
        ("a.zip", zipped(content=bytes(10**7))),
    ],
    ids=["tar path", "tar link", "zip path", "zip bomb"],
)
def test_unsafe_archives_are_refused(serve, tmp_path, name, body):
    with pytest.raises(UserError, match="unsafe"):
        download(serve(name, body), None, tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
    assert not (tmp_path / "folder/data").exists()


def packed(folder, kind):
    return Path(shutil.make_archive(folder, kind, folder)).read_bytes()


def study_on_loopback(folder, serve, checksum=None):
    """A workspace whose archives are made of the folders speech, pairs and providence."""
    sounds.write_benchmark(folder / "pairs/dev_16")
    (folder / "providence").mkdir(exist_ok=True)
    speech = packed(folder / "speech", "gztar")
    archives = {
        "librispeech": (serve("speech.tar.gz", speech), checksum or sha256(speech)),
        "babyslm": (serve("pairs.zip", packed(folder / "pairs", "zip")), None),
        "providence": (serve("audio.zip", packed(folder / "providence", "zip")), None),
    }
    study = folder / "study"
    speechsyntax("init", study)
    on_loopback = ["from speechsyntax.sources import addresses"] + [
        f"addresses.{name}_archive = lambda *_: {archive}" for name, archive in archives.items()
    ]
    (study / "Snakefile").write_text("\n".join([*on_loopback, (study / "Snakefile").read_text()]))
    return study


@pytest.mark.workflow
def test_a_wrong_checksum_is_fetched_once_whatever_snakemake_retries(serve, tmp_path):
    sounds.write_librispeech(tmp_path / "speech/LibriSpeech", 1)
    study = study_on_loopback(tmp_path, serve, checksum=sha256(b"another file"))
    options = ["--retries", 5, "--configfile", "workflow/presets/mini.yaml"]
    output = snakemake(study, "results/corpora.csv", *options, succeeds=False)
    assert "does not match its checksum" in output and len(serve.starts) == 1


@pytest.mark.workflow
def test_the_providence_preset_sets_its_adults_against_equal_hours(serve, tmp_path, reference_data):
    """Audiobooks stand in for the family, in Providence's layout."""
    files = sorted(reference_data.glob("LibriSpeech/*/*/*/*.flac"))
    for file in files[:8]:
        copy = tmp_path / "speech" / file.relative_to(reference_data)
        sounds.write_sound(copy, soundfile.read(file)[0])
    for number, file in enumerate(files[-40:]):
        speaker, start = ["MOT", "FAT", "GRM", "CHI", "OPE"][number % 5], 2000 * number
        name = f"audio/Alex_{speaker}/Alex_010427_{speaker}_{start}_{start + 1500}.wav"
        sounds.write_sound(tmp_path / "providence" / name, soundfile.read(file, 24_000)[0])
    study = study_on_loopback(tmp_path, serve)
    less = {"hours": [0.008], "epochs": 1, "shards": 1}
    small = {
        "corpora": {"providence": less, "librispeech": less},
        "apc": {"n": [3], "layers": 1, "hidden": 8},
        "benchmark": {"splits": ["dev"]},
    }
    write_yaml(study / "small.yaml", small)

    targets = ["results/figure1.pdf", "results/corpora.csv"]
    overlays = ["--configfile", "workflow/presets/providence.yaml", "small.yaml"]
    snakemake(study, *targets, *overlays, warm=True)
    assert (study / targets[0]).read_bytes().startswith(b"%PDF")
    rows = pd.read_csv(study / targets[1]).query("corpus == 'providence'")
    assert set(rows[rows.status == "kept"].role) == {"Mother", "Father", "Grandmother"}
    dropped = rows[rows.status == "dropped"].groupby("reason").utterances.sum()
    assert dropped["role not kept"] == dropped["unknown label"] == 8
    assert len(list(study.glob("results/store/train_apc/*0.008h*/model.pt"))) == 2


@pytest.mark.workflow
def test_the_mini_preset_scores_what_it_downloads(serve, tmp_path):
    sounds.write_librispeech(tmp_path / "speech/LibriSpeech", 8)
    study = study_on_loopback(tmp_path, serve)
    tiny = {"apc": {"n": [3], "hidden": 8}, "controls": {"scorers": ["duration"]}}
    write_yaml(study / "tiny.yaml", tiny)

    targets = ["results/accuracy.csv", "results/corpora.csv"]
    overlays = ["--configfile", "workflow/presets/mini.yaml", "tiny.yaml"]
    ran = snakemake(study, *targets, *overlays, warm=True)
    downloads = [job for job in jobs_in(ran) if job.startswith("download")]
    assert downloads == ["download syntactic-dev", "download train-clean-5"]
    by_length = pd.read_csv(study / targets[0]).query("scorer == 'duration'")
    accuracy = dict(zip(by_length.phenomenon, by_length.accuracy, strict=True))
    assert accuracy == {"adj_noun_order": 1, "noun_verb_order": 0, "overall": 0.5}
    assert pd.read_csv(study / targets[1]).utterances.tolist() == [8, 8, 0]

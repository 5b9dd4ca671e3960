"""envs/run and the SLURM profile, on the kinds of cluster that users have."""

import errno
import fcntl
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
from ast import literal_eval, parse
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake_executor_plugin_slurm.utils import set_gres_string
from yte import process_yaml

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def envs_run(tmp_path, monkeypatch):
    """Runs a copy whose install does nothing, and gives the command that it would start."""
    shutil.copytree(ROOT / "envs", tmp_path / "envs")
    (tmp_path / ".venv").mkdir()
    started = []
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=0))
    monkeypatch.setattr(os, "execvp", lambda _, command: started.extend(command))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(sys, "argv", ["run", "snakemake"])
    return lambda: runpy.run_path(str(tmp_path / "envs/run")) and started


def test_the_install_goes_on_without_file_locks(envs_run, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert envs_run() == ["snakemake"]
    assert "no file locks" in capsys.readouterr().err


def install_torch(root, version):
    (root / f".venv/lib/python3.11/site-packages/torch-{version}.dist-info").mkdir(parents=True)
    (root / ".venv/bin").mkdir()
    (root / ".venv/bin/python").touch()


@pytest.mark.parametrize(
    ("installed", "from_earlier_pins", "is_kept"),
    [
        (None, None, False),
        ("PINNED", None, False),
        ("2.12.0", "2.12.0", False),
        ("PINNED+cpu", None, True),
        ("2.11.0", "2.12.0", True),
    ],
)
def test_only_a_torch_that_the_user_chose_is_kept(
    envs_run, tmp_path, monkeypatch, installed, from_earlier_pins, is_kept
):
    def pins_in(path):
        return dict(re.findall(r"^([\w-]+)==(\S+)", Path(path).read_text(), re.M))

    def run(command, **_):
        words.extend(command)
        if "--requirement" in command:
            asked.update(pins_in(command[-1]))
        return SimpleNamespace(returncode=0)

    pins, words, asked = pins_in(ROOT / "envs/requirements.txt"), [], {}
    if installed:
        install_torch(tmp_path, installed.replace("PINNED", pins["torch"]))
    if from_earlier_pins:
        (tmp_path / ".venv/pinned_torch").write_text(from_earlier_pins)
    monkeypatch.setattr(subprocess, "run", run)
    assert envs_run() == ["snakemake"]
    assert ("--clear" in words) != is_kept
    assert pins.keys() - asked.keys() == ({"torch", "torchaudio"} if is_kept else set())


def test_a_chosen_torch_that_does_not_work_is_named(envs_run, tmp_path, monkeypatch):
    install_torch(tmp_path, "2.13.0+cpu")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=1))
    with pytest.raises(SystemExit, match=r"torch 2\.13\.0\+cpu.*torchaudio from the same source"):
        envs_run()
    assert not (tmp_path / ".venv/installed").exists()


def test_a_clusters_old_python_can_start_it():
    assert parse((ROOT / "envs/run").read_text(), feature_version=(3, 6)).body


def test_python_may_keep_what_it_compiles(envs_run):
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    assert envs_run() and "PYTHONDONTWRITEBYTECODE" not in os.environ


def test_an_old_glibc_is_named(envs_run, monkeypatch):
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", "2.17"))
    with pytest.raises(SystemExit, match=r"glibc 2\.28 or later.*2\.17.*envs/Dockerfile"):
        envs_run()


def test_windows_is_told_what_it_can_run(envs_run, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setitem(sys.modules, "fcntl", None)
    with pytest.raises(SystemExit, match="WSL"):
        envs_run()


def test_jobs_on_another_cluster_are_watched_with_sacct():
    text = (ROOT / "workflow/profiles/slurm/config.yaml").read_text()
    assert process_yaml(text, require_use_yte=True)["slurm-status-command"] == "squeue"
    profile = process_yaml(text.replace('cluster: ""', 'cluster: "big"'), require_use_yte=True)
    assert profile["slurm-status-command"] == "sacct"
    assert literal_eval(profile["default-resources"]["clusters"]) == "big"


class Resources(dict):
    __getattr__ = dict.get


@pytest.mark.parametrize(
    ("edits", "flag"),
    [
        ([], "--gpus=1"),
        (["model"], "--gpus=a100:1"),
        (["gres"], "--gres=gpu:1"),
        (["gres", "model"], "--gres=gpu:a100:1"),
        (["none", "gres", "model"], ""),
        (["none", "model"], ""),
    ],
)
def test_the_profile_asks_for_a_gpu_with_one_flag(edits, flag):
    changes = {
        "model": ('gpu_model: ""', 'gpu_model: "a100"'),
        "gres": ("use_gres: false", "use_gres: true"),
        "none": ("gpus: 1", "gpus: 0"),
    }
    text = (ROOT / "workflow/profiles/slurm/config.yaml").read_text()
    for edit in edits:
        text = text.replace(*changes[edit])
    asked = process_yaml(text, require_use_yte=True)["set-resources"]["train_apc"]
    job = SimpleNamespace(resources=Resources({k: literal_eval(str(v)) for k, v in asked.items()}))
    assert set_gres_string(job).strip() == flag

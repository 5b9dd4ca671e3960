import errno
import multiprocessing
import os
import signal
import time

import numpy as np
import pytest
import torch
from stores import random_walks, write_split
from trainings import train_apc, train_gan

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Code, Compute, GanTraining
from speechsyntax.io.files import read_json
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.training import job
from speechsyntax.training.checkpoints import ResumeState, load_checkpoint, save_checkpoint

EVERY_STEP = Compute(device="cpu", save_every_seconds=0)
APC = ApcTraining(layers=2, hidden=16, batch_size=3)


def run_apc(split, folder, compute):
    train_apc(
        split,
        APC,
        Run(n=2, seed=0, epochs=30, snapshot_every=50, snapshot_until=999),
        compute,
        folder,
    )


def run_gan(split, folder, compute):
    items = np.random.default_rng(0).uniform(-1, 1, (6, 16_384)).astype("f")
    train_gan(
        items, Code(), GanTraining(width=1, batch_size=2, critic_updates=2), 90, compute, folder
    )


def stamp(path):
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return None


@pytest.mark.parametrize("run", [run_apc, run_gan])
def test_killed_training_ends_with_the_same_weights(tmp_path, run):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        ["torch._dynamo", "speechsyntax.models.apc.train", "speechsyntax.gan.model.train"]
    )
    split, killed, whole = (
        write_split(tmp_path, random_walks(0)),
        tmp_path / "killed",
        tmp_path / "whole",
    )
    random = np.random.default_rng(0)
    for number in [signal.SIGKILL, signal.SIGTERM] * 3:
        before = stamp(killed / "state.pt")
        process = processes.Process(target=run, args=(split, killed, EVERY_STEP))
        process.start()
        while process.is_alive() and stamp(killed / "state.pt") in (before, None):
            time.sleep(0.002)
        time.sleep(random.uniform(0, 0.05))
        os.kill(process.pid, number)
        process.join()
        assert process.exitcode == (-number if number == signal.SIGKILL else 1)
    for folder in (killed, whole):
        process = processes.Process(target=run, args=(split, folder, Compute(device="cpu")))
        process.start()
        process.join()

    starts = [attempt["from_step"] for attempt in read_json(killed / "training.json")["attempts"]]
    assert len(starts) == 7 and starts[-1] >= 6
    files = {path.relative_to(whole) for path in whole.rglob("*.*")}
    assert files == {path.relative_to(killed) for path in killed.rglob("[!.]*.*")}
    for name in files - {type(whole)("training.json")}:
        assert (killed / name).read_bytes() == (whole / name).read_bytes(), name


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_saves_between_intervals_even_if_sent_twice(
    tmp_path, monkeypatch, request, number
):
    from speechsyntax.models.apc.train import ApcTrainer

    before = signal.signal(number, lambda *_: pytest.fail("the training did not catch it"))
    request.addfinalizer(lambda: signal.signal(number, before))
    step = ApcTrainer.step

    def step_and_signal(self, done):
        for _ in range(2 * (done == 4)):
            signal.raise_signal(number)
        return step(self, done)

    monkeypatch.setattr(ApcTrainer, "step", step_and_signal)
    with pytest.raises(UserError, match=f"{number.name}; step 5 is saved"):
        run_apc(write_split(tmp_path, random_walks(0)), tmp_path, Compute())
    assert load_checkpoint(tmp_path / "state.pt")["done"] == 5


def saved_twice(folder):
    state = ResumeState(folder)
    for done in (1, 2):
        state.save({"done": done, "weights": torch.ones(5000)})
    return state


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "damage", [flip_a_bit, lambda path: os.truncate(path, 9000), lambda path: os.truncate(path, 0)]
)
def test_damaged_state_gives_the_previous_one_or_an_error(tmp_path, damage):
    state = saved_twice(tmp_path)
    damage(state.latest)
    assert state.load()["done"] == 1
    damage(state.previous)
    with pytest.raises(UserError, match="is damaged"):
        state.load()


def test_a_full_disk_keeps_the_last_good_state(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    state = saved_twice(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        state.save({"done": 3})
    assert state.load()["done"] == 2


class RunsCode:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_loading_a_checkpoint_runs_no_code(tmp_path):
    save_checkpoint(tmp_path / "model.pt", {"weights": RunsCode(tmp_path / "ran")})
    with pytest.raises(UserError, match="not a checkpoint"):
        load_checkpoint(tmp_path / "model.pt")
    assert not (tmp_path / "ran").exists()


def test_a_later_format_is_refused(tmp_path):
    save_checkpoint(tmp_path / "model.pt", {"format": 2})
    with pytest.raises(UserError, match="format 2"):
        load_checkpoint(tmp_path / "model.pt")


def test_a_card_that_runs_out_of_memory_gives_the_way_out(monkeypatch, tmp_path):
    def main() -> None:
        raise torch.OutOfMemoryError

    main.__module__ = "__main__"
    offered = {"compute": EVERY_STEP, "out": tmp_path}
    monkeypatch.setattr(job, "run_job", lambda make, **_: make({"precision": "float32"}, offered))
    with pytest.raises(UserError, match=r"out of memory.*gan\.batch_size.*compute\.memory_gb"):
        job.training_job(main)

"""A finished GAN training that the config names by its folder, in place of a new one."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from speechsyntax.config.errors import Faults, missing
from speechsyntax.config.fields import each_of
from speechsyntax.config.schema import Code, Experiment, Gan, GanTraining, Items
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.layout import RECORD, STORE
from speechsyntax.store.recipes import stored_record
from speechsyntax.store.records import part_of, plain
from speechsyntax.store.steps import Step

Record = dict[str, Any]
FILES = ("model.pt", "losses.csv", "training.json")


def items_of(experiment: Experiment) -> Items:
    """The order in which words are listed is no part of a key."""
    words, withheld = tuple(sorted(experiment.words)), tuple(sorted(experiment.withheld))
    return replace(part_of(experiment, Items), words=words, withheld=withheld)


class StoredGan:
    def __init__(self, path: str) -> None:
        # One in this workspace's store goes by the name that the store has for it.
        folder = Path(path).resolve()
        here = STORE / "train_gan" / folder.name
        self.folder = here if here.resolve() == folder else folder

    @cached_property
    def record(self) -> Record:
        return stored_record(self.folder)

    @property
    def is_finished(self) -> bool:
        has_files = all((self.folder / name).is_file() for name in (RECORD, *FILES))
        return has_files and self.record["stage"] == "train_gan"

    @property
    def seed(self) -> int:
        return self.record["settings"]["training"]["seed"]

    def departures(self, tokens: Step) -> Iterator[str]:
        if self.record["stage_version"] == 1:
            yield "Q's optimiser as in release 0.1.0"
        if self._need(self._need(self.record, "items"), "tokens")["key"] != tokens.key:
            yield "a stored model, whose recordings are not known to be those of this run"

    def step(self) -> Step:
        files = InputFiles({name: [str(self.folder / name)] for name in FILES})
        return Step("adopt_gan", f"seed{self.seed}", files=files, origin=str(self.folder))

    def differences(self, gan: Gan, experiment: Experiment) -> Iterator[str]:
        """What it was trained with, wherever the config says otherwise."""
        items = self._need(self.record, "items")
        tokens, settings = self._need(items, "tokens"), self.record["settings"]
        had = (
            asdict(GanTraining(**settings["training"]))
            | asdict(Code(**settings["code"]))
            | items["settings"]["items"]
        )
        had["steps"] = settings["steps"]
        wanted = (
            asdict(gan) | asdict(experiment) | plain(items_of(experiment)) | {"seed": self.seed}
        )
        for name, value in had.items():
            if value != wanted[name]:
                yield f"{name}: {'null' if value is None else value}"
        if bool(tokens["needs"].get("source")) == bool(gan.path):
            yield "path: null" if gan.path else "a path to recorded words"

    def _need(self, record: Record, name: str) -> Record:
        """It is sought beside the training, which may be in another workspace."""
        (need,) = map(Path, record["needs"][name])
        return stored_record(self.folder.parents[1] / need.parent.name / need.name)


def stored_gan_faults(key: str, gan: Gan, experiment: Experiment) -> Faults:
    """Figures, methods and verdicts describe a model by the config, so the two must agree."""
    seeds = []
    for path in each_of(experiment.stored):
        stored = StoredGan(path)
        if not stored.folder.is_dir():
            yield from missing(key, path)
        elif not stored.is_finished:
            yield key, f"{path} holds no finished GAN. Name a folder in results/store/train_gan/."
        else:
            seeds.append(stored.seed)
            try:
                if listed := "; ".join(stored.differences(gan, experiment)):
                    yield key, f"{path} was trained with {listed}. Set these as they were."
            except FileNotFoundError:
                yield key, f"{path} lacks the record of its words. Name it in its own store."
    if len(set(seeds)) < len(seeds):
        yield key, "names two trainings with one seed. Keep one."

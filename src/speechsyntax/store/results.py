"""The files in results/: what each was made from, and moving aside those of other settings."""

import gc
import logging
import os
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.io.files import read_json, tree_digest, write_json
from speechsyntax.store.finished import Finished, hash_of, hash_products
from speechsyntax.store.job import Main, alone_in, explain_error
from speechsyntax.store.layout import DONE, EARLIER, PROVENANCE, RESULTS, STORE
from speechsyntax.store.manifests import Manifest, written_digest
from speechsyntax.store.provenance import software, trace
from speechsyntax.store.records import load_record, typed

RECORDS = "[!.]*.*.json"  # such as figure1.pdf.json. A manifest's name has only one dot


def result(main: Main) -> Main:
    """Runs a plain rule's script, and writes the provenance of its outputs.

    `main` gets the rule's inputs, outputs and params that it names. An argument whose type is a
    dataclass is read from the JSON file of that name. `steps` has all that went into the inputs.
    """
    snakemake = vars(sys.modules[main.__module__])["snakemake"]  # as `script:` defines it
    logging.basicConfig(format=f"[{snakemake.rule}] %(message)s")
    inputs, outputs = (list(map(Path, files)) for files in (snakemake.input, snakemake.output))
    named = dict([*snakemake.params.items(), *snakemake.input.items(), *snakemake.output.items()])
    try:
        origins = _origins(inputs)
        main(**_arguments(main, named | {"steps": origins["steps"]}))
    except UserError as error:
        sys.exit(f"[{snakemake.rule}] {error}")
    except OSError as error:
        explain_error(error, RESULTS)
        sys.exit(1)
    names = [str(path.relative_to(RESULTS)) for path in outputs]
    hashes = dict(zip(names, map(tree_digest, outputs), strict=True))
    record = {"files": names, "made_by": snakemake.rule, "sha256": hashes}
    write_json(PROVENANCE / f"{outputs[0].name}.json", record | software() | origins)
    gc.freeze()  # or Python searches every module for garbage at exit
    return main


def _arguments(main: Callable[..., None], named: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {}
    for name, kind in get_type_hints(main).items():
        if name == "return":
            continue
        value = named[name]
        if is_dataclass(kind) and isinstance(kind, type):
            arguments[name] = load_record(Path(value), kind)
        elif get_origin(kind) is list:
            arguments[name] = typed(kind, [value] if isinstance(value, str) else list(value))
        else:
            arguments[name] = typed(kind, value)
    return arguments


def _origins(inputs: Collection[Path]) -> dict[str, dict[str, Any]]:
    """The manifests and stored steps behind these files, and behind the results among them."""
    folders = [path.parent for path in inputs if path.name == DONE]
    origins: dict[str, dict[str, Any]] = {
        "manifests": {p.stem: written_digest(p) for p in inputs if p.parent == PROVENANCE},
        "contents": {str(folder): hash_of(folder) for folder in folders},
        "steps": trace(*folders),
    }
    for _, record in _records():
        if any(RESULTS / name in inputs for name in record["files"]):
            for part, found in origins.items():
                found |= record[part]
    return origins


def _records() -> Iterator[tuple[Path, dict[str, Any]]]:
    for path in sorted(PROVENANCE.glob(RECORDS)):
        with suppress(FileNotFoundError):  # another job has just moved it aside
            yield path, read_json(path)


@dataclass
class Made:
    """What one job of a plain rule left in results/."""

    record: Path
    files: list[Path]
    manifests: dict[str, str] | None  # each one's digest. None if an earlier release made it
    contents: dict[str, str]  # the hash of each stored step that it read
    is_edited: bool


def made_results() -> list[Made]:
    found = []
    for path, record in _records():
        names = [name for name in record["files"] if (RESULTS / name).exists()]
        hashes = record.get("sha256")
        is_edited = not hashes or any(tree_digest(RESULTS / n) != hashes[n] for n in names)
        files = [RESULTS / name for name in names]
        found.append(
            Made(path, files, record.get("manifests"), record.get("contents", {}), is_edited)
        )
    return found


class Outdated:
    """The manifests that must be written again, and the files that must first be moved aside.

    `outputs` are those of the plain rules. One that no job of ours made is never written over.
    """

    def __init__(
        self,
        manifests: Mapping[str, Manifest],
        made: Collection[Made],
        finished: Finished,
        outputs: Iterable[Path] = (),
    ) -> None:
        recorded = {file for result in made for file in result.files}
        foreign = [path for path in outputs if path.exists() and path not in recorded]
        read = {pair for result in made for pair in result.contents.items()}
        remade = {Path(folder) for folder, content in read if hash_of(Path(folder)) != content}
        self.manifests = {
            name
            for name, manifest in manifests.items()
            if not manifest.is_written()
            or any(step.folder in remade or not finished.stands(step) for step in manifest.steps)
        }
        if foreign or any(result.manifests is None for result in made):
            self.manifests |= manifests.keys()
        for result in made:
            self.manifests |= {
                name
                for name, digest in (result.manifests or {}).items()
                if result.is_edited or name not in manifests or manifests[name].digest != digest
            }
        self.files = foreign
        for result in made:
            if result.manifests is None or self.manifests.intersection(result.manifests):
                self.files += [*result.files, result.record]
        self.current = recorded.difference(self.files)


def move_results_that_differ(folder: Path) -> None:
    """For a step that was just made afresh: no plan could tell whether it would come out so."""
    content = hash_products(folder)
    with alone_in(STORE):
        differing = [r for r in made_results() if r.contents.get(str(folder), content) != content]
        move_to_earlier([path for result in differing for path in (*result.files, result.record)])


def move_to_earlier(paths: Collection[Path]) -> None:
    # The figures first, since they are what will be missed.
    shown = sorted((p for p in paths if p.parent == RESULTS), key=lambda p: p.suffix == ".csv")
    now = time.strftime("%Y-%m-%d-%H%M%S")
    names = (f"{now}-{number}" if number > 1 else now for number in count(1))
    folder = next(EARLIER / name for name in names if not (EARLIER / name).exists())
    for path in paths:
        moved = folder / path.relative_to(RESULTS)
        moved.parent.mkdir(parents=True, exist_ok=True)
        path.rename(moved)
    if shown:
        print(
            f"Moved the results of other settings or an earlier run to {folder}/: "
            f"{some_of([path.name for path in shown], 3)}.",
            file=sys.stderr,
        )


def behind_results() -> dict[str, Path]:
    """Each stored folder that any results under results/ were made from, and where those are."""
    found: dict[str, Path] = {}
    for folder, subfolders, _ in os.walk(RESULTS):
        subfolders[:] = sorted(name for name in subfolders if Path(folder, name) != STORE)
        for record in Path(folder, PROVENANCE.name).glob(RECORDS):
            for step in read_json(record)["steps"]:
                if found.get(step) != RESULTS:
                    found[step] = Path(folder)
    return found

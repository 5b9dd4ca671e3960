"""Validating the config before any job starts. Every fault is given in one message."""

import dataclasses
import difflib
import os
import re
import typing
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic
import yaml

from speechsyntax.corpora.roles import CHILD_ROLES, OTHER_ROLES
from speechsyntax.gan.transcripts import SILENCE, UNINTELLIGIBLE
from speechsyntax.settings import schema as settings
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import ADULT_ROLES, CONTROLS, Config, Corpus, Experiment
from speechsyntax.store.layout import RESULTS

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}")
KEYS_OF_ONE_KIND = {
    "media": "chat",
    "trimming": "chat",
    "subsets": "librispeech",
    "piece_seconds": "folder",
}
NAMED_ENTRIES = ("corpora", "experiments", "pairs", "outside_scores")
Faults = Iterator[tuple[str, str]]


class _Checked(pydantic.BaseModel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True):
    config: Config


def load_config(raw: Mapping[str, Any], files: Sequence[str | Path] = ()) -> Config:
    """`raw` is the merged config. `files` are searched for keys given twice, which YAML hides."""
    faults = [fault for file in dict.fromkeys(files) for fault in _repeated_keys(Path(file))]
    try:
        config = _Checked.model_validate({"config": _tidied(raw)}).config
        faults += _faults(config)
    except pydantic.ValidationError as invalid:
        faults += [_explained(error) for error in invalid.errors()]
    if faults:
        listed = "".join(f"\n  {key}: {cause}" for key, cause in faults)
        raise UserError(f"The config needs fixing; config.yaml explains every setting.{listed}")
    return config


def merged(files: Sequence[Path]) -> dict[str, Any]:
    """Config files laid over each other, as Snakemake lays them."""

    def over(lower: Any, upper: Any) -> Any:
        if not (isinstance(lower, dict) and isinstance(upper, dict)):
            return upper
        return lower | {key: over(lower.get(key), value) for key, value in upper.items()}

    raw: dict[str, Any] = {}
    for file in files:
        try:
            raw = over(raw, yaml.safe_load(file.read_bytes()) or {})
        except yaml.YAMLError as error:
            raise UserError(f"{file}: is not valid YAML. {error}") from error
    return raw


def _tidied(value: Any, key: object = "") -> Any:
    if isinstance(value, Mapping):
        tidy = {name: _tidied(inner, name) for name, inner in value.items()}
        if key in NAMED_ENTRIES:  # null takes an entry out
            return {name: inner for name, inner in tidy.items() if inner is not None}
        return tidy
    if isinstance(value, list):
        is_vocabulary = key in ("words", "withheld")
        return [item.lower() if is_vocabulary and isinstance(item, str) else item for item in value]
    if value in (None, "null", "None", "~"):  # --config passes nested values as text
        return {} if key in NAMED_ENTRIES else None
    if isinstance(value, str) and value.startswith("~/"):
        return str(Path(value).expanduser())
    return value


def _repeated_keys(file: Path) -> Faults:
    nodes, visited = [yaml.compose(file.read_bytes(), yaml.SafeLoader)], set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.MappingNode) and id(node) not in visited:
            visited.add(id(node))
            keys = [key.value for key, _ in node.value]
            for place, (key, inner) in enumerate(node.value):
                nodes.append(inner)
                if key.value in keys[:place]:
                    where = f"{file}, line {key.start_mark.line + 1}"
                    yield where, f"'{key.value}' is given twice. Merge the two."


def _explained(error: Mapping[str, Any]) -> tuple[str, str]:
    place, given = error["loc"][1:], error["input"]
    key = ".".join(map(str, place))
    if error["type"] == "unexpected_keyword_argument":
        known = [field.name for field in dataclasses.fields(_type_at(place[:-1]))]
        close = difflib.get_close_matches(str(place[-1]), known, 1)
        section, dot, inner = str(place[-1]).partition(".")
        if dot and section in known:
            return key, f"is not a setting. Nest it, as in {section}: {{{inner}: …}}."
        hint = (
            f"Did you mean {close[0]}?" if close else f"The settings here are {', '.join(known)}."
        )
        return key, f"is not a setting. {hint}"
    if error["type"] == "missing":
        if choices := typing.get_args(_type_at(place)):
            return key, f"is needed: {', '.join(choices[:-1])} or {choices[-1]}."
        return key, "is needed."
    if error["type"] == "tuple_type":
        return key, f"should be a list in brackets, not {given!r}."
    if error["type"] in ("dataclass_type", "dict_type"):
        return key, f"should hold keys and values, not {given!r}."
    if error["type"] == "string_type" and isinstance(given, bool):
        return key, "YAML reads yes, no, on and off as true or false. Put the word in quotes."
    if error["type"] == "too_short":
        return key, "should not be empty."
    return key, f"{error['msg'].removeprefix('Input ')}, not {given!r}."


def _type_at(place: Sequence[Any]) -> Any:
    kind: Any = Config
    for key in place:
        if typing.get_origin(kind) is dict:
            kind = typing.get_args(kind)[1]
        else:
            kind = typing.get_type_hints(kind)[key]
            kind = typing.get_args(kind)[0] if type(None) in typing.get_args(kind) else kind
    return kind


def _faults(config: Config) -> Faults:
    if not config.apc and not (config.gan and config.gan.experiments):
        yield "apc, gan", "neither study is configured."
    yield from _distinct("voices", [Path(voice).stem for voice in config.voices])
    for voice in config.voices:
        if voice.endswith(".onnx"):
            yield from _exists("voices", voice, folder=False)
            yield from _exists("voices", f"{voice}.json", folder=False)
        elif not re.fullmatch(r"[a-z]+_[A-Z]+-\w+-\w+", voice):
            yield "voices", f"{voice} is neither a name like en_US-john-medium nor an .onnx file."
    if config.apc:
        yield from _apc_faults(config, config.apc)
        yield from _benchmark_faults(config)
    if config.gan and config.gan.experiments:
        yield from _gan_faults(config, config.gan)


def _apc_faults(config: Config, apc: settings.Apc) -> Faults:
    for key, numbers, lowest, highest in (
        ("apc.n", apc.n, 1, 100),
        ("apc.seeds", apc.seeds, 0, 2**32 - 1),
        ("controls.reversed_n", config.controls.reversed_n, 1, 100),
    ):
        yield from _distinct(key, numbers)
        if not all(lowest <= number <= highest for number in numbers):
            yield key, f"every entry should be from {lowest} to {highest}."
    yield from _distinct("controls.scorers", config.controls.scorers)
    if "reversed" in config.controls.scorers and not {*config.controls.reversed_n} & {*apc.n}:
        yield "controls.reversed_n", "should name one of apc.n. Or take reversed out of scorers."
    if not config.corpora:
        yield "corpora", "the APC study needs a corpus. Add one, or set apc to null."
    for name, corpus in config.corpora.items():
        yield from _corpus_faults(f"corpora.{name}", corpus, config.source)
    yield from _names("corpora", config.corpora)


def _corpus_faults(key: str, corpus: Corpus, source: str) -> Faults:
    if corpus.path:
        yield from _exists(f"{key}.path", corpus.path)
    elif corpus.kind == "folder" or (corpus.kind == "chat" and source == "download"):
        yield f"{key}.path", f"is needed, as this corpus has no download. Or set {key} to null."
    elif corpus.media:
        yield f"{key}.path", "is needed, since media is given."
    yield from _exists(f"{key}.media", corpus.media)
    yield from _distinct(f"{key}.subsets", corpus.subsets)
    for name, kind in KEYS_OF_ONE_KIND.items():
        if corpus.kind != kind and getattr(corpus, name) != getattr(Corpus(kind="chat"), name):
            yield f"{key}.{name}", f"applies only to a corpus of kind {kind}."
    if corpus.trimming.min_seconds > corpus.trimming.max_seconds:
        yield f"{key}.trimming", "min_seconds is above max_seconds."
    known = {role.casefold(): role for role in (*ADULT_ROLES, *CHILD_ROLES, *OTHER_ROLES)}
    for role in corpus.trimming.roles:
        close = difflib.get_close_matches(role.casefold(), known, 1, cutoff=0.8)
        if close and role.casefold() not in known:
            yield f"{key}.trimming.roles", f"{role} is not a role. Did you mean {known[close[0]]}?"


def _benchmark_faults(config: Config) -> Faults:
    benchmark = config.benchmark
    yield from _exists("benchmark.path", benchmark.path)
    yield from _distinct("benchmark.splits", benchmark.splits)
    yield from _distinct("benchmark.tasks", benchmark.tasks)
    for split, table in benchmark.pairs.items():
        yield from _exists(f"benchmark.pairs.{split}", table, folder=False)
    if benchmark.path and benchmark.pairs:
        yield "benchmark", "give either path or pairs, and set the other to null."
    is_voiced = benchmark.pairs or (not benchmark.path and config.source == "demo")
    if "syntactic" not in benchmark.tasks:
        yield "benchmark.tasks", "should include syntactic, which the figures show."
    if is_voiced and "lexical" in benchmark.tasks:
        yield "benchmark.tasks", "the lexical task needs BabySLM's own audio. Give benchmark.path."
    yield from _names("benchmark.outside_scores", benchmark.outside_scores)
    sets = [
        f"{t}-{split}" for t in benchmark.tasks for split in benchmark.pairs or benchmark.splits
    ]
    for name, files in benchmark.outside_scores.items():
        key = f"benchmark.outside_scores.{name}"
        if name in ("apc", *CONTROLS):
            yield key, "is the name of one of our scorers. Choose another."
        for chosen, file in files.items():
            if chosen not in sets:
                yield f"{key}.{chosen}", f"should be one of the configured sets: {', '.join(sets)}."
            yield from _exists(f"{key}.{chosen}", file, folder=False)


def _gan_faults(config: Config, gan: settings.Gan) -> Faults:
    if not gan.path and config.source == "download":
        yield "gan.path", "is needed: TIMIT, or a folder for each word. Or set gan to null."
    yield from _exists("gan.path", gan.path)
    yield from _exists("gan.transcripts", gan.transcripts, folder=False)
    if gan.transcripts and Path(os.path.realpath(gan.transcripts)).parent == RESULTS.resolve():
        yield (
            "gan.transcripts",
            "files in results/ get replaced. Move yours out, and name it there.",
        )
    yield from _distinct("gan.sweep.sizes", gan.sweep.sizes)
    if not all(1e-3 <= size <= 1e4 for size in gan.sweep.sizes):
        yield "gan.sweep.sizes", "should be from 0.001 to 10000; both signs are always swept."
    encoder = gan.transcriber.encoder
    if encoder != "log-mel" and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", encoder):
        yield from _exists("gan.transcriber.encoder", encoder)
    yield from _names("gan.experiments", gan.experiments)
    for name, experiment in gan.experiments.items():
        yield from _experiment_faults(f"gan.experiments.{name}", experiment)


def _experiment_faults(key: str, experiment: Experiment) -> Faults:
    words, withheld = experiment.words, set(experiment.withheld)
    yield from _distinct(f"{key}.words", words)
    if not words or not all(re.fullmatch(r"\w[\w'-]*", word) for word in words):
        yield f"{key}.words", "should list single words."
    if {SILENCE, UNINTELLIGIBLE} & set(words):
        yield f"{key}.words", f"{SILENCE} and {UNINTELLIGIBLE} are reserved for transcripts."
    if experiment.samples not in (16_384, 32_768):
        yield f"{key}.samples", "should be 16384 or 32768."
    if withheld and not (experiment.pairs and len(withheld) == 2 and withheld <= set(words)):
        yield f"{key}.withheld", "should be two of the words, in an experiment with pairs: true."
    if any(len(code) != experiment.code_size for code in experiment.extra_codes):
        yield f"{key}.extra_codes", f"each code should have {experiment.code_size} entries."


def _exists(key: str, path: str | None, folder: bool = True) -> Faults:
    if path is not None and not (
        path and (Path(path).is_dir() if folder else Path(path).is_file())
    ):
        where = "" if Path(path).is_absolute() else f" A relative path starts from {Path.cwd()}."
        yield key, f"there is no {'folder' if folder else 'file'} '{path}'.{where}"


def _distinct(key: str, values: Sequence[object]) -> Faults:
    if len(set(values)) < len(values):
        yield key, "lists a value twice."


def _names(key: str, named: Mapping[str, object]) -> Faults:
    for name in named:
        if not NAME.fullmatch(name):
            yield key, f"'{name}' names folders, so use only letters, digits, '.', '-' and '_'."

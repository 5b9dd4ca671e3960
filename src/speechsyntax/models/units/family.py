"""Units as a family: for each corpus and seed, a set of units and a language model over them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from speechsyntax.config.errors import Faults
from speechsyntax.config.fields import limited
from speechsyntax.config.schema import Config, Scoring, Twins
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.apc import family as apc_family
from speechsyntax.models.cpc import family as cpc_family
from speechsyntax.models.family import (
    TRAINING_CODE,
    Described,
    Family,
    Network,
    Scored,
    Study,
    training_label,
    with_controls,
)
from speechsyntax.models.like_apc import LikeApc, apc_in
from speechsyntax.models.units.settings import Quantising, Run
from speechsyntax.sources.whole_model import encoder_in_words, plan_whole_model, whole_model_faults
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.records import part_of
from speechsyntax.store.steps import Step

LOG_MEL = "log-mel"
OWN_SOURCES = (LOG_MEL, "apc", "cpc")
UNITS_CODE = ("features/normalise.py", "models/units/store.py", "models/units/source.py")


@dataclass(frozen=True)
class Units(Quantising, LikeApc):
    """The section `units` of the config."""

    source: str = LOG_MEL  # or another of OWN_SOURCES, or a pretrained encoder's name or folder
    apc_n: int = limited(3, ge=1, le=100)


def scorers(units: Units, study: Study) -> Iterator[Scored]:
    for corpus, found in _corpus_units(units, study):
        network, on_reversed = (_network(units, study, corpus, found, r) for r in (False, True))
        yield from with_controls(network, on_reversed, study, is_trimmed=True)


def probed(units: Units, study: Study) -> Iterator[Network]:
    return (_network(units, study, corpus, found) for corpus, found in _corpus_units(units, study))


def _corpus_units(units: Units, study: Study) -> Iterator[tuple[str, Step]]:
    config, is_pretrained = study.config, units.source not in OWN_SOURCES
    for corpus, split in study.corpora.items():
        audio, files = _audio_of(split) if is_pretrained else ([], None)
        for seed in units.seeds_in(config):
            needs: dict[str, Step | list[Step] | None] = {
                "corpus": split,
                "network": _source_network(units, study, corpus, seed),
                "pretrained": plan_whole_model("encoder", units.source) if is_pretrained else None,
                "audio": audio,
            }
            found = Step(
                "corpus_units",
                f"{split.label}-seed{seed}",
                needs=needs,
                files=files,
                defined_in=UNITS_CODE,
                quantising=_quantising(units, config),
                features=config.features,
                normalisation=apc_in(config).normalisation if units.source == LOG_MEL else None,
                seed=seed,
            )
            yield corpus, found


def _quantising(units: Units, config: Config) -> Quantising:
    """In whole frames. The config's own value must be so already; the twins' default may not."""
    hop = config.features.hop_ms if units.source in OWN_SOURCES else 1
    return replace(part_of(units, Quantising), unit_ms=hop * max(1, round(units.unit_ms / hop)))


def _network(
    units: Units, study: Study, corpus: str, found: Step, reverse: bool = False
) -> Network:
    config, stimuli, seed = study.config, study.stimuli, found.settings["seed"]
    scorer = Scorer("units", Role.LEARNER, corpus, seed)
    training = Step(
        "train_units",
        training_label(found.label, reverse),
        needs={"units": found},
        defined_in=("models/units/model.py", "models/units/train.py", *TRAINING_CODE),
        run=Run(seed, config.corpora[corpus].epochs, reverse),
        training=units.training_in(config),
        precision=config.compute.precision,
    )
    hears_audio = bool(found.needs["pretrained"])
    as_units = Step(
        "stimulus_units",
        training_label(study.label_of(scorer), reverse),
        needs={
            **{name: found.needs[name] for name in ("corpus", "network", "pretrained")},
            "source": stimuli.need("source") if hears_audio else None,
            "training": training,  # for its centres: fitted again, they might get other numbers
            "stimuli": stimuli,
        },
        files=stimuli.files if hears_audio else None,
        quantising=found.settings["quantising"],
        features=config.features,
        normalisation=found.settings["normalisation"],
        task=stimuli.settings["task"],
        split=stimuli.settings["split"],
        scoring=Scoring(trim_silence_db=config.scoring.trim_silence_db),
    )
    return Network(scorer, training, as_units)


def _source_network(units: Units, study: Study, corpus: str, seed: int) -> Step | None:
    if units.source == "apc":
        return apc_family.training(apc_in(study.config), study, corpus, units.apc_n, seed)
    if units.source == "cpc":
        return cpc_family.training(_cpc_in(study.config), study, corpus, seed)
    return None


def _cpc_in(config: Config) -> cpc_family.Cpc:
    return cpc_family.FAMILY.settings_in(config) or cpc_family.Cpc()


def _audio_of(split: Step) -> tuple[list[Step], InputFiles | None]:
    """The steps that hold a corpus's recordings, or else the user's own files."""
    shards = split.needs["shards"]
    sources = {step.key: step for shard in shards for step in shard.needs["source"]}
    files = {n: paths for shard in shards if shard.files for n, paths in shard.files.files.items()}
    return list(sources.values()), InputFiles(files) if files else None


def faults(units: Units, config: Config) -> Faults:
    yield from units.faults_in(config, "units")
    has_sizes = apc_family.FAMILY.settings_in(config) or (
        units.source == "cpc" and cpc_family.FAMILY.settings_in(config)
    )
    if units.source in ("apc", "cpc") and not has_sizes:
        yield (
            "units.source",
            f"is {units.source}, which is off. Turn it on, or name another source.",
        )
    if units.source not in OWN_SOURCES:
        yield from whole_model_faults("units.source", units.source, OWN_SOURCES)
        return
    if units.unit_ms % config.features.hop_ms:
        yield "units.unit_ms", f"should be a multiple of features.hop_ms, {config.features.hop_ms}."
    layers = {"apc": apc_in(config).layers, "cpc": _cpc_in(config).training_in(config).layers}
    if units.layer is not None and not 1 <= units.layer <= layers.get(units.source, 0):
        among = f"from 1 to {layers[units.source]}, or " if units.source in layers else ""
        yield "units.layer", f"should be {among}null, for {units.source}."


def for_twins(units: Units, twins: Twins) -> Units:
    """The twins' networks may have fewer layers than the config's."""
    is_deeper = units.source in OWN_SOURCES and (units.layer or 0) >= twins.layers
    return replace(units.following_apc(), apc_n=twins.n, layer=None if is_deeper else units.layer)


def described(units: Units, config: Config) -> Described:
    names = {LOG_MEL: "the log-mels", "apc": f"APC (n = {units.apc_n})", "cpc": "CPC"}
    source = names.get(units.source) or f"the pretrained {encoder_in_words(units.source)}"
    if units.source != LOG_MEL:
        source = (
            f"{'the last layer' if units.layer is None else f'layer {units.layer}'} of {source}"
        )
    merged = ", with repeats merged" if units.merge_repeats else ""
    what = (
        f"a language model over {units.count} k-means units of {source}, one every "
        f"{_quantising(units, config).unit_ms} ms{merged}"
    )
    kept = "" if units.source == LOG_MEL else "; its rivals keep these units"
    return Described(what, units.size_in_words(config) + kept)


NETWORK = "speechsyntax.models.units.model:UnitModel"
FAMILY = Family("units", NETWORK, Units, scorers, faults, for_twins, probed, described)

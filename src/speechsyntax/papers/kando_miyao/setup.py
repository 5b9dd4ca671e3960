"""What the config says of a run's data, for its captions and the scope of its verdicts."""

from dataclasses import dataclass, replace

from speechsyntax.config.schema import ADULT_ROLES, Config, Speech, Trimming
from speechsyntax.corpora.formats import speech_of
from speechsyntax.models.apc.settings import Apc, ApcTraining
from speechsyntax.papers.kando_miyao import published
from speechsyntax.papers.scope import changed


@dataclass(frozen=True)
class CorpusUsed:
    kind: str
    speech: Speech
    caption: str
    variant: str = ""  # the one that alone reads it so
    hours_heard: float = 0  # known once it has been read


@dataclass(frozen=True)
class PairSet:
    name: str
    origin: str  # in words
    is_shown: bool
    is_own: bool = False  # from benchmark.pairs
    clusters: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setup:
    corpora: dict[str, CorpusUsed]
    pair_sets: list[PairSet]
    apc: str  # its size in words; empty if it is off
    departures: list[str]
    variants: dict[str, str]  # what each changes, in words


def apc_departures(config: Config, apc: Apc) -> list[str]:
    found = changed(apc, ApcTraining())
    found += changed(config.features, Config.features) + changed(config.scoring, Config.scoring)
    for name, corpus in sorted(config.corpora.items()):
        if corpus.epochs != published.EPOCHS.get(speech_of(corpus)):
            found.append(f"{corpus.epochs} epochs of {name}")
        if set(corpus.trimming.roles) != set(ADULT_ROLES):
            found.append(f"other roles in {name}")
        # The paper does not say whether it kept speech that overlaps a child's.
        stated = replace(corpus.trimming, roles=ADULT_ROLES, keep_child_overlap=True)
        found += changed(stated, Trimming())
        if corpus.exclude:
            found.append(f"parts of {name} excluded")
        if corpus.subsets and set(corpus.subsets) != set(published.SUBSETS):
            found.append(f"subsets {'/'.join(corpus.subsets)}")
    if apc.validation_share != Apc.validation_share:
        found.append(f"validation_share {apc.validation_share}")
    return found

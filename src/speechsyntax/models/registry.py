"""The model families. To add one, see docs/extending.md."""

from collections.abc import Iterator
from typing import Any

from speechsyntax.config.schema import Config
from speechsyntax.models.apc import family as apc
from speechsyntax.models.apc_variant import apc_with  # noqa: F401 (for the line that adds one)
from speechsyntax.models.controls.family import corpus_free_controls
from speechsyntax.models.cpc import family as cpc
from speechsyntax.models.family import Described, Family, Scored, Study
from speechsyntax.models.units import family as units
from speechsyntax.models.users.family import users_scorers

FAMILIES: list[Family[Any]] = [
    apc.FAMILY,
    cpc.FAMILY,
    units.FAMILY,
]


def trained_in(config: Config) -> list[tuple[Family[Any], Any]]:
    """The families that a config turns on, each with its settings."""
    sections = [(family, family.settings_in(config)) for family in FAMILIES]
    return [(family, settings) for family, settings in sections if settings]


def descriptions(config: Config) -> dict[str, Described]:
    return {
        f.name: f.described(settings, config) for f, settings in trained_in(config) if f.described
    }


def further_learners(config: Config) -> dict[str, Described]:
    return {name: words for name, words in descriptions(config).items() if name != apc.FAMILY.name}


def beyond_the_paper(config: Config) -> list[str]:
    """The families other than APC that a config turns on."""
    return [family.name for family, _ in trained_in(config) if family is not apc.FAMILY]


def scorers_of(study: Study) -> Iterator[Scored]:
    for family, settings in trained_in(study.config):
        for sized in study.at_each_size():
            yield from family.scorers(settings, sized)
    # APC brings its own `copy`, one for each corpus and n.
    yield from corpus_free_controls(study, with_copy=not apc.FAMILY.settings_in(study.config))
    yield from users_scorers(study)

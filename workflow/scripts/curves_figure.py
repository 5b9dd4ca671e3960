"""Accuracy against the argument of a user's scorer that is a list."""

from pathlib import Path

from matplotlib.figure import SubFigure

from speechsyntax.config.schema import BASE, Figures
from speechsyntax.evaluation.outcomes import load_sets
from speechsyntax.figures.curves import against_arguments
from speechsyntax.figures.style import save_pages
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.papers.kando_miyao.claims import by_set
from speechsyntax.store.results import result


@result
def main(outcomes: Path, about: About, style: Figures, figure: Path, pictures: Path) -> None:
    sets, pages = by_set(load_sets(outcomes)), list[SubFigure]()
    for shown in about.shown:
        scored = sets[shown.pair_set].of_variant(BASE)
        pages += against_arguments(scored, f"Scored on {shown.stimuli}.", style)
    save_pages(pages, figure, pictures)

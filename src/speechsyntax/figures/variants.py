"""variants.pdf: each learner under the config as it stands, and under each variant."""

import pandas as pd
from matplotlib.figure import SubFigure

from speechsyntax.config.schema import BASE, Figures
from speechsyntax.evaluation.scorers import VARIANT, Role
from speechsyntax.figures.side_by_side import side_by_side
from speechsyntax.papers.kando_miyao.about import About


def variants_figure(table: pd.DataFrame, about: About, style: Figures) -> list[SubFigure]:
    learners = table[table.role == Role.LEARNER]
    changes = " ".join(f"{name}: {change}." for name, change in about.variants.items())
    pages = []
    for shown in about.shown:
        rows = learners[learners.split == shown.pair_set]
        pages += side_by_side(rows, VARIANT, f"{BASE}: {shown.caption} {changes}", style)
    return pages

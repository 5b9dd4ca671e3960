"""One look for every figure."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import seaborn
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure

from speechsyntax.settings import Figures

COLOURS = [seaborn.color_palette("colorblind")[i] for i in (0, 1, 2, 4, 9, 7, 3, 5, 6, 8)]
MARKERS = "osv^DP*X"
PHENOMENA = {
    "adj_noun_order": "Adjective–noun order",
    "noun_verb_order": "Noun–verb order",
    "anaphor_gender_agreement": "Anaphor–gender agreement",
    "anaphor_number_agreement": "Anaphor–number agreement",
    "determiner_noun_agreement": "Determiner–noun agreement",
    "noun_verb_agreement": "Noun–verb agreement",
}


def new_page(style: Figures, height_inches: float, caption: str) -> SubFigure:
    """A figure with its caption, and the space above that to draw in."""
    sizes = ["font.size", "axes.labelsize", "axes.titlesize", "legend.fontsize"]
    small = ["xtick.labelsize", "ytick.labelsize"]
    seaborn.set_theme(
        "paper",
        "ticks",
        rc=dict.fromkeys(sizes, style.font_size)
        | dict.fromkeys(small, style.font_size - 1)
        | {"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
        | {"pdf.fonttype": 42, "text.parse_math": False},  # embedded fonts; a user's $ stays text
    )
    lines = textwrap.wrap(caption, int(style.width_inches * 72 / (0.56 * (style.font_size - 1))))
    heights = [height_inches * style.font_size / 8, (len(lines) + 0.8) * style.font_size / 60]
    figure = Figure((style.width_inches, sum(heights)), layout="constrained")
    body, foot = stacked(figure, heights)
    foot.text(0.01, 0.95, "\n".join(lines), va="top", size=style.font_size - 1, color="0.25")
    return body


def stacked(page: Figure | SubFigure, heights: Sequence[float]) -> list[SubFigure]:
    return list(page.subfigures(len(heights), 1, squeeze=False, height_ratios=heights).flat)


def in_paper_order(phenomena: Sequence[str]) -> list[str]:
    names = set(phenomena) - {"overall"}
    return [name for name in PHENOMENA if name in names] + sorted(names - set(PHENOMENA))


def mark_chance(axes: Axes, level: float = 0.5) -> None:
    axes.axhline(level, color="0.15", linewidth=0.7, linestyle=":", zorder=0, label="Chance")


def shared_legend(page: SubFigure, axes: Sequence[Axes], columns: int) -> None:
    entries = {
        label: h for own in axes for h, label in zip(*own.get_legend_handles_labels(), strict=True)
    }
    labels = sorted(entries, key=lambda label: label == "Chance")
    page.legend(
        [entries[label] for label in labels],
        labels,
        loc="outside lower center",
        ncols=columns,
        columnspacing=1,
    )


def save_pages(pages: Sequence[SubFigure], path: Path) -> None:
    """A PDF, and a PNG of each page for the report."""
    with PdfPages(path, metadata={"CreationDate": None}) as pdf:
        for number, page in enumerate(pages, 1):
            figure = page.get_figure(root=True)
            assert isinstance(figure, Figure)
            pdf.savefig(figure, dpi=200)
            figure.savefig(path.with_name(f"page{number:02d}.png"), dpi=170)

"""report.html: one file that needs no network. It holds no corpus audio and no transcript text."""

import base64
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from matplotlib.figure import SubFigure

from speechsyntax.evaluation.plots.style import finished
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import read_result
from speechsyntax.report import loss_figures
from speechsyntax.settings.schema import Figures
from speechsyntax.store.layout import TRAINING_STAGES
from speechsyntax.store.provenance import trace


def write_report(folder_of: Callable[[str], Path | None], style: Figures, path: Path) -> None:
    """`folder_of` gives each published stage's folder, or None for a study that is not run."""

    def folder(stage: str) -> Path:
        found = folder_of(stage)
        assert found
        return found

    def pages(stage: str) -> list[str]:
        return [
            _embedded(png.read_bytes(), "image/png")
            for png in sorted(folder(stage).glob("page*.png"), key=lambda p: (len(p.name), p))
        ]

    content: dict[str, Any] = {"claims": read_result(folder("claims") / "claims.csv")}
    if accuracy := folder_of("accuracy"):
        caption = read_json(accuracy / "about.json")["caption"]
        corpora = read_result(folder("corpora_table") / "corpora.csv")
        is_total = corpora.status.str.startswith("total")
        reasons = (
            corpora[~is_total]
            .fillna({"reason": ""})
            .groupby(["corpus", "status", "reason"], as_index=False)
        )
        content["apc"] = {
            "caption": caption,
            **{stage: pages(stage) for stage in ("figure1", "figure2", "controls_figure")},
            "table2": read_result(accuracy / "table2.csv").drop(columns="data"),
            "chosen_n": read_result(accuracy / "chosen_n.csv").dropna(axis=1, how="all"),
            "totals": corpora[is_total].dropna(axis=1, how="all").convert_dtypes(),
            "reasons": reasons[["utterances", "hours", "files"]]
            .sum(min_count=1)
            .astype({"files": "Int64"}),
            "losses": _drawn(
                loss_figures.apc_losses(read_result(accuracy / "losses.csv"), caption, style)
            ),
        }
    if tables := folder_of("gan_tables"):
        data = read_json(tables / "about.json")["data"]
        audio = folder("concatenation_figure") / "concatenation_examples"
        examples = read_result(audio / "examples.csv")
        content["gan"] = {
            "pages": pages("concatenation_figure"),
            "examples": examples.assign(
                audio=[_embedded((audio / f).read_bytes(), "audio/wav") for f in examples.file]
            ),
            "calibration": read_result(tables / "calibration.csv"),
            "tokens": read_result(tables / "word_tokens.csv"),
            "losses": _drawn(
                loss_figures.gan_losses(read_result(tables / "gan_losses.csv"), data, style)
            ),
        }
    content["provenance"] = _provenance(trace(folder("claims")))

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    templates = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["cell"] = _cell
    path.write_text(templates.get_template("page.html.jinja").render(content), encoding="utf-8")


def _provenance(records: dict[str, dict[str, Any]]) -> dict[str, pd.DataFrame]:
    software = {("commit", r["commit"]) for r in records.values() if "commit" in r}
    software |= {item for record in records.values() for item in record.get("packages", {}).items()}
    trainings = [
        (
            Path(folder).name,
            record["steps"],
            "; ".join(
                sorted(
                    {
                        "{device}, {precision}, {threads} thread(s)".format(**a)
                        for a in record["attempts"]
                    }
                )
            ),
            len(record["attempts"]) - 1,
            json.dumps(record["settings"]),
        )
        for folder, record in sorted(records.items())
        if record.get("stage") in TRAINING_STAGES and "attempts" in record
    ]
    return {
        "software": pd.DataFrame(sorted(software), columns=["software", "version"]),
        "trainings": pd.DataFrame(
            trainings, columns=["run", "steps", "hardware", "resumed", "settings"]
        ),
    }


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:,.3f}"
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)


def _drawn(page: SubFigure) -> str:
    png = io.BytesIO()
    finished(page).savefig(png, format="png", dpi=170)
    return _embedded(png.getvalue(), "image/png")


def _embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"

"""report.html for a run. It holds no corpus audio and no transcript text."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from speechsyntax.corpora.inventory import GAN_EXAMPLES
from speechsyntax.evaluation.comparisons import CONTROL
from speechsyntax.evaluation.tables import base_rows
from speechsyntax.io.tables import read_result
from speechsyntax.papers.begus_lu_wang.about import GanAbout
from speechsyntax.papers.kando_miyao.about import About
from speechsyntax.report import loss_figures
from speechsyntax.report.html import drawn, embedded, write_page
from speechsyntax.settings.schema import Figures
from speechsyntax.stimuli.gold import OVERALL
from speechsyntax.store.provenance import trace
from speechsyntax.store.records import load_record


def write_report(results: Mapping[str, Path], style: Figures, path: Path) -> None:
    """`results` has the folder of each result stage that the config makes."""
    content = {
        "claims": read_result(results["claims"] / "claims.csv"),
        "figures": {stage: _pages(folder) for stage, folder in results.items()},
        "provenance": _provenance(trace(results["claims"])),
    }
    if accuracy := results.get("accuracy"):
        content |= _pairs(accuracy, style)
    if corpora := results.get("corpora_table"):
        content["corpora"] = _corpora(read_result(corpora / "corpora.csv"))
    if tables := results.get("gan_tables"):
        content["gan"] = _gan(tables, results["concatenation_figure"] / GAN_EXAMPLES, style)
    write_page("run.html.jinja", content, path)


def _pages(folder: Path) -> list[str]:
    pngs = sorted(folder.glob("page*.png"), key=lambda png: (len(png.name), png))
    return [embedded(png.read_bytes(), "image/png") for png in pngs]


def _pairs(accuracy: Path, style: Figures) -> dict[str, Any]:
    about = load_record(accuracy / "about.json", About)
    compared = read_result(accuracy / "comparisons.csv")
    overall = compared[(compared.comparing != CONTROL) & (compared.phenomenon == OVERALL)]
    overall = overall.drop(columns=["phenomenon", "p"]).dropna(axis=1, how="all")
    content: dict[str, Any] = {"comparisons": overall.convert_dtypes()}
    if about.has_apc:
        caption, losses = about.shown[0].caption, base_rows(read_result(accuracy / "losses.csv"))
        content["apc"] = {
            "caption": caption,
            "table2": read_result(accuracy / "table2.csv").drop(columns="data"),
            "chosen_n": read_result(accuracy / "chosen_n.csv").dropna(axis=1, how="all"),
            "losses": drawn(loss_figures.apc_losses(losses, caption, style)),
        }
    return content


def _corpora(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    is_total = table.status.str.startswith("total")
    parts = table[~is_total].fillna({"reason": ""})
    reasons = parts.groupby(["corpus", "status", "reason"], as_index=False)
    return {
        "totals": table[is_total].dropna(axis=1, how="all").convert_dtypes(),
        "reasons": reasons[["utterances", "hours", "files"]]
        .sum(min_count=1)
        .astype({"files": "Int64"}),
    }


def _gan(tables: Path, audio: Path, style: Figures) -> dict[str, Any]:
    examples = read_result(audio / "examples.csv")
    sounds = [embedded((audio / file).read_bytes(), "audio/wav") for file in examples.file]
    data = load_record(tables / "about.json", GanAbout).data
    return {
        "examples": examples.assign(audio=sounds),
        "calibration": read_result(tables / "calibration.csv"),
        "tokens": read_result(tables / "word_tokens.csv"),
        "losses": drawn(
            loss_figures.gan_losses(read_result(tables / "gan_losses.csv"), data, style)
        ),
    }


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
        if "attempts" in record
    ]
    return {
        "software": pd.DataFrame(sorted(software), columns=["software", "version"]),
        "trainings": pd.DataFrame(
            trainings, columns=["run", "steps", "hardware", "resumed", "settings"]
        ),
    }

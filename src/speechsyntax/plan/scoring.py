"""The steps of the APC study."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from speechsyntax.papers.scope import apc_departures
from speechsyntax.plan.inputs import plan_corpus, plan_stimuli
from speechsyntax.settings.schema import Apc, ApcTraining, Config
from speechsyntax.store.input_files import one_file
from speechsyntax.store.steps import Step, part_of

LABEL_PARTS = {"corpus": "{}", "scorer": "{}", "n": "n{:02d}", "seed": "seed{}"}
Scored = tuple[dict[str, Any], Step]  # who scored, and the step that holds the score file


class ApcPlan:
    def __init__(self, config: Config, apc: Apc) -> None:
        self.config, self.apc = config, apc
        self.corpora = dict(sorted(config.corpora.items()))
        self.stimuli = plan_stimuli(config)
        planned = {
            name: plan_corpus(config, apc, name, corpus, self.stimuli.values())
            for name, corpus in self.corpora.items()
        }
        self.splits = {name: corpus.split for name, corpus in planned.items()}
        self.files = {name: corpus.files for name, corpus in planned.items()}
        # The figures show the first set: syntactic, and dev if there is one.
        (_, self.shown_split), self.shown = next(iter(self.stimuli.items()))
        self.scoring = {"scoring": asdict(config.scoring)}

    def training(self, corpus: str, n: int, seed: int, reverse: bool = False) -> Step:
        run = {"n": n, "seed": seed, "epochs": self.corpora[corpus].epochs, "reverse": reverse}
        trajectory = self.apc.trajectory
        if n == trajectory.n and not reverse:
            run |= {"snapshot_every": trajectory.every, "snapshot_until": trajectory.until}
        settings = {
            "run": run,
            "training": part_of(self.apc, ApcTraining),
            "precision": self.config.compute.precision,
        }
        label = f"{corpus}-n{n:02d}-seed{seed}" + ("-reversed" if reverse else "")
        return Step("train_apc", label, settings, {"split": self.splits[corpus]})

    def scorers(self, name: str, stimuli: Step) -> Iterator[Scored]:
        def scored(
            stage: str, who: dict[str, Any], settings: dict[str, Any], **needs: Step
        ) -> Scored:
            parts = [form.format(who[key]) for key, form in LABEL_PARTS.items() if key in who]
            settings = {
                "scorer": who["scorer"],
                "profile": stimuli is self.shown,
                **settings,
                **self.scoring,
            }
            return who, Step(
                stage, "-".join([*parts, name]), settings, needs | {"stimuli": stimuli}
            )

        apc, controls = self.apc, self.config.controls
        for corpus, split in self.splits.items():
            for n in sorted(apc.n):
                shared = {"n": n, "normalisation": apc.normalisation}
                for seed in sorted(apc.seeds):
                    who = {"corpus": corpus, "n": n, "seed": seed}
                    yield scored(
                        "score_apc", who | {"scorer": "apc"}, {}, run=self.training(corpus, n, seed)
                    )
                    if "untrained" in controls.scorers:
                        model = {
                            "model": shared
                            | {"seed": seed, "hidden": apc.hidden, "layers": apc.layers}
                        }
                        yield scored("score_apc", who | {"scorer": "untrained"}, model, split=split)
                    if "reversed" in controls.scorers and n in controls.reversed_n:
                        run = self.training(corpus, n, seed, reverse=True)
                        yield scored("score_apc", who | {"scorer": "reversed"}, {}, run=run)
                fitted = {"copy": shared, "linear": shared | {"context": controls.linear_context}}
                for control, options in fitted.items():
                    if control in controls.scorers:
                        who = {"corpus": corpus, "n": n, "scorer": control}
                        yield scored("score_control", who, {"model": options}, split=split)
        if "duration" in controls.scorers:
            yield scored("score_control", {"scorer": "duration"}, {})
        for scorer, files in sorted(self.config.benchmark.outside_scores.items()):
            if name in files:
                needs, file = {"stimuli": stimuli}, one_file(files[name])
                yield (
                    {"scorer": scorer},
                    Step("outside_scores", f"{scorer}-{name}", {}, needs, file),
                )

    def about(self) -> dict[str, Any]:
        """What the figures and verdicts must say about their data."""
        benchmark, is_demo = self.config.benchmark, self.config.source == "demo"
        if benchmark.pairs:
            pairs = Path(benchmark.pairs[self.shown_split]).name
        else:
            pairs = "the demo's templates" if is_demo and not benchmark.path else ""
        corpora = {
            name: {"kind": corpus.kind, "synthetic": is_demo and not corpus.path}
            for name, corpus in self.corpora.items()
        }
        model = f"{self.apc.layers}×{self.apc.hidden} LSTM"
        return {
            "corpora": corpora,
            "pairs": pairs,
            "model": model,
            "departures": apc_departures(self.config),
        }


def plan_apc(config: Config, apc: Apc) -> list[Step]:
    plan = ApcPlan(config, apc)
    splits, about = list(plan.splits.values()), plan.about()
    kinds = {name: corpus.kind for name, corpus in plan.corpora.items()}
    corpora = Step(
        "corpora_table", "corpora", {"kinds": kinds, "files": plan.files}, {"splits": splits}
    )

    scores = [
        (who | {"set": number}, step)
        for number, ((task, split), stimuli) in enumerate(plan.stimuli.items())
        for who, step in plan.scorers(f"{task}-{split}", stimuli)
    ]
    accuracy = Step(
        "accuracy",
        "accuracy",
        {
            "splits": [split for _, split in plan.stimuli],
            "scores": [who for who, _ in scores],
            "about": about,
        },
        {
            "stimuli": list(plan.stimuli.values()),
            "scores": [step for _, step in scores],
            "splits": splits,
        },
    )

    runs = [(corpus, seed) for corpus in plan.corpora for seed in sorted(apc.seeds)]
    snapshots = [
        Step(
            "score_snapshots",
            f"{corpus}-seed{seed}",
            plan.scoring,
            {"run": plan.training(corpus, apc.trajectory.n, seed), "stimuli": plan.shown},
        )
        for corpus, seed in runs
    ]
    trajectory = Step(
        "trajectory",
        "trajectory",
        {"split": plan.shown_split, "n": apc.trajectory.n, "runs": runs, "about": about},
        {"stimuli": plan.shown, "snapshots": snapshots, "splits": splits},
    )

    style = {"figures": asdict(config.figures)}
    return [
        corpora,
        accuracy,
        trajectory,
        Step("figure1", "figure1", style, {"accuracy": accuracy}),
        Step("figure2", "figure2", style, {"trajectory": trajectory}),
        Step(
            "controls_figure", "controls", style | {"n": apc.trajectory.n}, {"accuracy": accuracy}
        ),
    ]

"""The plan: from a config to every study's manifest, and the stored steps behind them."""

from pathlib import Path

from speechsyntax.config.schema import Config
from speechsyntax.models.registry import scorers_of
from speechsyntax.plan.config import gan_study, scores_pairs
from speechsyntax.plan.gan import plan_gan
from speechsyntax.plan.pairs import Speech, plan_pairs
from speechsyntax.plan.probes import plan_probes
from speechsyntax.plan.report import plan_report
from speechsyntax.plan.twins import plan_twins
from speechsyntax.store.finished import keep_provenance
from speechsyntax.store.input_files import restore_seen_inputs
from speechsyntax.store.layout import MODELS, is_training
from speechsyntax.store.manifests import Manifest
from speechsyntax.store.steps import Step, with_upstream

PAPERS_LEARNER = "the apc study, an entry in scorers, or outside_scores with the GANs off"
ANY_LEARNER = f"a learner such as cpc, {PAPERS_LEARNER}"
# What a config must have for each manifest.
REQUIRES = {
    "pairs": ANY_LEARNER,
    "stimuli": ANY_LEARNER,
    "learners": ANY_LEARNER,
    "figure1": PAPERS_LEARNER,
    "controls": PAPERS_LEARNER,
    "corpora": "a model that is trained on a corpus",
    "losses": "a model that is trained on a corpus",
    "apc": "the apc study",
    "curves": "an entry in scorers with a list among its arguments",
    "ceiling": "a ceiling section, and pairs to score",
    "trajectory": "the apc study",
    "trajectory_test": "the apc study, with BabySLM's dev and test sets",
    "learning_curve": "a corpus with `hours`, and a model that is trained on it",
    "variants": "variants",
    "gan": "the gan study",
    "listening": "the gan study",
    "twins": "the twins section",
    "probes": "the probes section, and a trained learner or an entry in probes.encoders",
}


class Plan:
    def __init__(self, config: Config) -> None:
        restore_seen_inputs()
        self.config, speech = config, Speech()
        manifests = [Manifest("style", config.figures, presents=True)]
        if scores_pairs(config):
            manifests += plan_pairs(config, speech)
        if scores_pairs(config) and config.probes:
            manifests += plan_probes(config, config.probes, speech)
        if gan := gan_study(config):
            manifests += plan_gan(config, gan)
        if config.twins:
            manifests += plan_twins(config, config.twins)
        self.manifests = {manifest.name: manifest for manifest in manifests}
        self.manifests |= {last.name: last for last in plan_report(config, self.manifests)}

        self.steps = with_upstream(step for manifest in manifests for step in manifest.steps)
        keep_provenance(self.steps.values())
        self.models = self._models(speech)

    def _models(self, speech: Speech) -> dict[Path, Step]:
        """Each training by its fixed path. A variant's has none: it would share another's."""
        steps = [s for name, m in self.manifests.items() if name != "pairs" for s in m.steps]
        for study in speech.studies(self.config) if scores_pairs(self.config) else ():
            steps += [step for _, step in scorers_of(study)]
        steps = [step for step in with_upstream(steps).values() if is_training(step.folder)]
        models = {MODELS / s.rule.removeprefix("train_") / f"{s.label}.pt": s for s in steps}
        for run in self.manifests["gan"].facts.runs if "gan" in self.manifests else ():
            models[MODELS / "gan" / f"{run.experiment}-seed{run.seed}.pt"] = self.steps[
                run.training
            ]
        return models

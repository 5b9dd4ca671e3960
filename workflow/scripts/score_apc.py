import shutil

from speechsyntax.apc.score import scoring_device, trained_predictor, untrained_predictor
from speechsyntax.benchmark.scoring import Stimuli, score_stimuli
from speechsyntax.features.store import TrainingSet
from speechsyntax.pipeline.job import running
from speechsyntax.settings import Scoring

with running(gpu=True) as job:
    device = scoring_device(job.compute)
    if run := job.optional("run"):
        predictor = trained_predictor(run / "model.pt", device)
        shutil.copyfile(run / "losses.csv", job.folder / "losses.csv")
    else:
        data = TrainingSet(job.folder_of("split"))
        predictor = untrained_predictor(data, device, **job.settings["model"])
    stimuli, scoring = Stimuli(job.folder_of("stimuli")), Scoring(**job.settings["scoring"])
    score_stimuli(predictor, stimuli, scoring, job.folder, job.settings["profile"])

import shutil

from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.apc.score import scoring_device, trained_predictor, untrained_predictor
from speechsyntax.models.predictor import Stimuli, score_stimuli
from speechsyntax.settings.schema import Scoring
from speechsyntax.store.job import running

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

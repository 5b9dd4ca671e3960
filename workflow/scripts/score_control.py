from speechsyntax.benchmark.controls import PREDICTORS, score_duration
from speechsyntax.benchmark.scoring import Stimuli, score_stimuli
from speechsyntax.features.store import TrainingSet
from speechsyntax.pipeline.job import running
from speechsyntax.settings import Scoring

with running() as job:
    stimuli, scoring = Stimuli(job.folder_of("stimuli")), Scoring(**job.settings["scoring"])
    if job.settings["scorer"] == "duration":
        score_duration(stimuli, scoring, job.folder)
    else:
        data = TrainingSet(job.folder_of("split"))
        predictor = PREDICTORS[job.settings["scorer"]](data, **job.settings["model"])
        score_stimuli(predictor, stimuli, scoring, job.folder, job.settings["profile"])

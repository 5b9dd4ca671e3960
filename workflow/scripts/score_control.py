from speechsyntax.features.shards import TrainingSet
from speechsyntax.models.controls.model import PREDICTORS, score_duration
from speechsyntax.models.predictor import Stimuli, score_stimuli
from speechsyntax.settings.schema import Scoring
from speechsyntax.store.job import running

with running() as job:
    stimuli, scoring = Stimuli(job.folder_of("stimuli")), Scoring(**job.settings["scoring"])
    if job.settings["scorer"] == "duration":
        score_duration(stimuli, scoring, job.folder)
    else:
        data = TrainingSet(job.folder_of("split"))
        predictor = PREDICTORS[job.settings["scorer"]](data, **job.settings["model"])
        score_stimuli(predictor, stimuli, scoring, job.folder, job.settings["profile"])

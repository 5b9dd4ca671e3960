from speechsyntax.models.apc.score import score_snapshots, scoring_device
from speechsyntax.models.predictor import Stimuli
from speechsyntax.settings.schema import Scoring
from speechsyntax.store.job import running

with running(gpu=True) as job:
    stimuli, scoring = Stimuli(job.folder_of("stimuli")), Scoring(**job.settings["scoring"])
    score_snapshots(job.folder_of("run"), stimuli, scoring, scoring_device(job.compute), job.folder)

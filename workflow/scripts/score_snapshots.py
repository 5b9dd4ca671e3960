from speechsyntax.apc.score import score_snapshots, scoring_device
from speechsyntax.benchmark.scoring import Stimuli
from speechsyntax.pipeline.job import running
from speechsyntax.settings import Scoring

with running(gpu=True) as job:
    stimuli, scoring = Stimuli(job.folder_of("stimuli")), Scoring(**job.settings["scoring"])
    score_snapshots(job.folder_of("run"), stimuli, scoring, scoring_device(job.compute), job.folder)

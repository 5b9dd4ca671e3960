from speechsyntax.apc.train import Run, train_apc
from speechsyntax.pipeline.job import running
from speechsyntax.settings import ApcTraining

with running(gpu=True) as job:
    settings, run = ApcTraining(**job.settings["training"]), Run(**job.settings["run"])
    train_apc(job.folder_of("split"), settings, run, job.compute, job.folder)

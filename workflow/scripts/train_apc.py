from speechsyntax.models.apc.train import Run, data_drift, train_apc
from speechsyntax.settings.schema import ApcTraining
from speechsyntax.store.job import running

with running(gpu=True, resumes=True) as job:
    settings, run = ApcTraining(**job.settings["training"]), Run(**job.settings["run"])
    split = job.folder_of("split")
    job.train(
        lambda: train_apc(split, settings, run, job.compute, job.folder),
        drift=lambda: data_drift(split, job.folder / "model.pt"),
    )

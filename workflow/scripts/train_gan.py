import numpy as np

from speechsyntax.gan.train import train_gan
from speechsyntax.settings.schema import Code, GanTraining
from speechsyntax.store.job import running

with running(gpu=True, resumes=True) as job:
    items = np.load(job.folder_of("items") / "items.npy")
    code, settings = Code(**job.settings["code"]), GanTraining(**job.settings["training"])
    steps = job.settings["steps"]
    job.train(lambda: train_gan(items, code, settings, steps, job.compute, job.folder))

from dataclasses import replace

from speechsyntax.gan.sweep import run_sweep
from speechsyntax.settings.schema import Sweep
from speechsyntax.store.job import running
from speechsyntax.training.device import choose_hardware

with running(gpu=True) as job:
    hardware = choose_hardware(replace(job.compute, precision="float32"))
    model, sweep = job.folder_of("training") / "model.pt", Sweep(**job.settings["sweep"])
    run_sweep(model, sweep, job.settings["extra_codes"], hardware, job.folder)

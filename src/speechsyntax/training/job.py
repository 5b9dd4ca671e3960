"""`@training_job` runs the script of a rule whose name starts with `train_`."""

from dataclasses import replace

import torch

from speechsyntax.config.errors import UserError
from speechsyntax.store.job import Arguments, Main, call, run_job
from speechsyntax.training.device import choose_hardware
from speechsyntax.training.loop import train

OUT_OF_MEMORY = (
    "The GPU ran out of memory. A GAN at the paper's size needs 8 GB: use a larger card, or lower "
    "gan.batch_size or gan.width, which makes it another training. For any other model, lower "
    "compute.memory_gb, so that it takes each batch in smaller parts."
)


def training_job(main: Main) -> Main:
    """As `@job`, but `main` may ask for `hardware`, and returns a trainer, which is then run."""

    def make(given: Arguments, offered: Arguments) -> None:
        compute = replace(offered["compute"], precision=given.pop("precision"))
        try:
            trainer = call(main, given, offered | {"hardware": choose_hardware(compute)})
            train(trainer, offered["out"], compute.save_every_seconds)
        except torch.OutOfMemoryError as error:
            raise UserError(OUT_OF_MEMORY) from error

    if main.__module__ == "__main__":
        run_job(make, resumes=True)
    return main

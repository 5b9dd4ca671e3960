"""`@training_job` runs the script of a rule whose name starts with `train_`."""

from dataclasses import replace

from speechsyntax.store.job import Arguments, Main, call, run_job
from speechsyntax.training.device import choose_hardware
from speechsyntax.training.loop import train


def training_job(main: Main) -> Main:
    """As `@job`, but `main` may ask for `hardware`, and returns a trainer, which is then run."""

    def make(given: Arguments, offered: Arguments) -> None:
        compute = replace(offered["compute"], precision=given.pop("precision"))
        trainer = call(main, given, offered | {"hardware": choose_hardware(compute)})
        train(trainer, offered["out"], compute.save_every_seconds)

    if main.__module__ == "__main__":
        run_job(make, resumes=True)
    return main

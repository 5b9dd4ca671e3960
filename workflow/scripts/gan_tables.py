from speechsyntax.gan.results import ExperimentRun, write_gan_tables
from speechsyntax.io.files import write_json
from speechsyntax.plan.gan import RUN_STAGES
from speechsyntax.settings.schema import Experiment
from speechsyntax.store.job import running

with running() as job:
    about = job.settings["about"]
    each = zip(about["experiments"].items(), *map(job.all_of, RUN_STAGES), strict=True)
    runs = {
        name: ExperimentRun(Experiment(**own), job.settings["left_out"][name], *folders)
        for (name, own), *folders in each
    }
    write_gan_tables(runs, job.file if job.files else None, job.folder)
    write_json(job.folder / "about.json", about)

from pathlib import Path

from speechsyntax.sources.pretrained import copy_model, model_files
from speechsyntax.store.job import running

with running() as job:
    own = {name: Path(path) for name, (path,) in job.files.items()}
    copy_model(own or model_files(job.settings), job.folder)

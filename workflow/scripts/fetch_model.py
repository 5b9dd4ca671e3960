from pathlib import Path

from speechsyntax.pipeline.job import running
from speechsyntax.pretrained import copy_model, model_files

with running() as job:
    own = {name: Path(path) for name, (path,) in job.files.items()}
    copy_model(own or model_files(job.settings), job.folder)

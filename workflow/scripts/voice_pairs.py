from speechsyntax.benchmark.voicing import voice_pairs
from speechsyntax.pipeline.job import running
from speechsyntax.voices import stored_voices

with running() as job:
    table = job.file if job.files else job.folder_of("table") / "pairs.csv"
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    voice_pairs(table, voices, job.folder / "data")

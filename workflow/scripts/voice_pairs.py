from speechsyntax.benchmark.voicing import read_pairs, voice_pairs
from speechsyntax.pipeline.job import running
from speechsyntax.voices import stored_voices

with running() as job:
    pairs = read_pairs(job.file if job.files else job.folder_of("table") / "pairs.csv")
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    voice_pairs(pairs, voices, job.folder / "data")

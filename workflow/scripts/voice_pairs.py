from speechsyntax.sources.voices import stored_voices
from speechsyntax.stimuli.voicing import voice_pairs
from speechsyntax.store.job import running

with running() as job:
    table = job.file if job.files else job.folder_of("table") / "pairs.csv"
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    voice_pairs(table, voices, job.folder / "data")

from speechsyntax.sources.demo_corpora import write_timit
from speechsyntax.sources.voices import stored_voices
from speechsyntax.store.job import running

with running() as job:
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    write_timit(voices, job.settings["words"], job.settings["takes"], job.folder / "data")

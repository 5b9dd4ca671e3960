from speechsyntax.demo.corpora import write_timit
from speechsyntax.pipeline.job import running
from speechsyntax.voices import stored_voices

with running() as job:
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    write_timit(voices, job.settings["words"], job.settings["takes"], job.folder / "data")

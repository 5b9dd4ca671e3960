from speechsyntax.sources.demo_corpora import write_childes, write_librispeech
from speechsyntax.sources.voices import stored_voices
from speechsyntax.store.job import running

with running() as job:
    write = write_childes if job.settings["kind"] == "chat" else write_librispeech
    voices = stored_voices(job.all_of("voices"), job.compute.threads)
    write(voices, job.settings["sentences"], job.folder / "data")

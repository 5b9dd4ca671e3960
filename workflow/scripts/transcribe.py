from speechsyntax.gan.sweep_audio import transcribe_sweep
from speechsyntax.gan.transcriber import load_transcriber
from speechsyntax.store.job import running
from speechsyntax.training.device import choose_hardware

with running(gpu=True) as job:
    stored = job.folder_of("transcriber") / "transcriber.pt"
    transcriber = load_transcriber(stored, job.optional("encoder"), choose_hardware(job.compute))
    transcripts = transcribe_sweep(job.folder_of("sweep"), transcriber.transcribe)
    transcripts.to_parquet(job.folder / "transcripts.parquet")

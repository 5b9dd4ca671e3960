from speechsyntax.gan.tokens import load_tokens
from speechsyntax.gan.transcriber import build_transcriber
from speechsyntax.io.tables import write_table
from speechsyntax.store.job import running
from speechsyntax.training.device import choose_hardware

with running(gpu=True) as job:
    tokens, hardware = (
        load_tokens(job.folder_of("tokens") / "tokens.npz"),
        choose_hardware(job.compute),
    )
    transcriber, calibration = build_transcriber(
        tokens, job.optional("encoder"), job.settings["items"], hardware
    )
    if job.settings["synthetic"]:  # the demo's "speakers" are not other voices
        calibration["tested_on"] = "other takes by the same synthetic voices"
    transcriber.save(job.folder / "transcriber.pt")
    write_table(calibration, job.folder / "calibration.csv")

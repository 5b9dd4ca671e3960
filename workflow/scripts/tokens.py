from speechsyntax.gan.tokens import read_tokens, save_tokens
from speechsyntax.io.files import write_json
from speechsyntax.plan.sources import word_files_of
from speechsyntax.store.job import running

with running() as job:
    tokens, dropped = read_tokens(*word_files_of(job), job.settings["words"])
    save_tokens(job.folder / "tokens.npz", tokens)
    write_json(job.folder / "dropped.json", {"dropped": list(dropped.elements())})

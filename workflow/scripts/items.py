import numpy as np

from speechsyntax.gan.items import build_items, fate_table
from speechsyntax.gan.tokens import load_tokens
from speechsyntax.io.files import read_json
from speechsyntax.io.tables import write_table
from speechsyntax.settings.schema import Items
from speechsyntax.store.job import running

with running() as job:
    source, settings = job.folder_of("tokens"), Items(**job.settings["items"])
    items, _, fates = build_items(
        load_tokens(source / "tokens.npz"), settings, job.settings["seed"]
    )
    np.save(job.folder / "items.npy", items)
    fates.update(map(tuple, read_json(source / "dropped.json")["dropped"]))
    write_table(fate_table(fates), job.folder / "tokens.csv")

"""Opening a fetched model, without running any code of its own."""

from pathlib import Path
from typing import Any

import torch
import transformers

from speechsyntax.config.errors import UserError


def loaded(kind: Any, folder: Path, needed: str, **options: Any) -> Any:
    """`kind` is one of transformers' Auto classes. `needed` tells the user what would load."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(folder, trust_remote_code=False, dtype=torch.float32, **options)
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"{folder}: cannot be loaded. {needed} ({error})") from error

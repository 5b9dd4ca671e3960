"""Opening a fetched model, without running any code of its own."""

from pathlib import Path
from pickle import UnpicklingError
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
    except UnpicklingError as error:  # transformers asks torch for tensors alone
        raise UserError(
            f"{folder}: its weights are broken, or hold more than tensors and so might run code. "
            "Give a model with .safetensors."
        ) from error
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"{folder}: cannot be loaded. {needed} ({error})") from error

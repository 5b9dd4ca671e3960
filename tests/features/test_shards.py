import os

import numpy as np
import pytest
from stores import random_walks, write_split

from speechsyntax.config.errors import UserError
from speechsyntax.features.shards import TrainingSet


def test_a_shard_that_is_cut_off_during_a_run_is_not_read_as_shorter_utterances(tmp_path):
    utterances = random_walks(0)
    train, last = TrainingSet(write_split(tmp_path, utterances)).train, np.array([-1])
    assert np.array_equal(train.read(last)[0], utterances[-1].astype(np.float16))
    os.truncate(tmp_path / "frames.bin", (tmp_path / "frames.bin").stat().st_size - 16)
    with pytest.raises(UserError, match="cut off"):
        train.read(last)

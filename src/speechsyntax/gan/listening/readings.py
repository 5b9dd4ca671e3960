"""Ways to read the same outputs: by either listener, and with or without the saturated ones."""

from typing import NamedTuple

import pandas as pd

from speechsyntax.gan.listening.transcripts import RECOGNISER, TRANSCRIBER, UNINTELLIGIBLE

SATURATED = 0.01  # the share of samples at full scale, above which an output is saturated


class Reading(NamedTuple):
    listener: str
    with_saturated: bool = False

    def __str__(self) -> str:
        return f"the {self.listener}{' with saturated outputs' * self.with_saturated}"

    def of(self, outputs: pd.DataFrame) -> pd.DataFrame:
        """A saturated output that is not counted stays in the total, as unintelligible."""
        heard = outputs.recogniser_transcript if self.listener == RECOGNISER else outputs.transcript
        counted = ~outputs.saturated | self.with_saturated
        return outputs.assign(transcript=heard.where(counted, UNINTELLIGIBLE))


def listeners_of(outputs: pd.DataFrame) -> list[str]:
    has_second = (outputs.recogniser_transcript != "").any()
    return [TRANSCRIBER, RECOGNISER] if has_second else [TRANSCRIBER]


def readings_of(outputs: pd.DataFrame) -> list[Reading]:
    """The first is the one whose numbers are quoted."""
    return [Reading(name, counts) for counts in (False, True) for name in listeners_of(outputs)]

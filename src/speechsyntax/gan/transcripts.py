"""What a transcript can say."""

SILENCE = "silence"
UNINTELLIGIBLE = "unintelligible"
SILENT_PEAK = 0.01  # 40 dB under the training items' peak
MODEL_LABELLED = "model-labelled"
USER_LABELLED = "user-labelled"


def words_in(transcript: str) -> list[str]:
    return [] if transcript in (SILENCE, UNINTELLIGIBLE) else transcript.split()

"""What a transcript can say, of what, and who made it."""

SILENCE = "silence"
UNINTELLIGIBLE = "unintelligible"
SILENT_PEAK = 0.01  # 40 dB under the training items' peak
MODEL_LABELLED = "model-labelled"
USER_LABELLED = "user-labelled"
TRAINED, NOISE, UNTRAINED, SURROGATE = "trained", "noise", "untrained", "surrogate"
TRANSCRIBER, RECOGNISER = "transcriber", "recogniser"
OUTPUT_KEY = ["condition", "code", "sample"]  # within one model's outputs


def words_in(transcript: str) -> list[str]:
    return [] if transcript in (SILENCE, UNINTELLIGIBLE) else transcript.split()

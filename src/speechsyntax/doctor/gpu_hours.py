"""A run's GPU hours, for an allocation form, where there is no card to time."""

from collections.abc import Sequence

from speechsyntax.doctor import Finding
from speechsyntax.doctor.corpus_sizes import AUDIOBOOK, CHILD_DIRECTED, features_of, size_of
from speechsyntax.doctor.rehearsal import split_behind, steps_of
from speechsyntax.store.steps import Step

# Measured on one H100 in bfloat16, at these sizes. docs/speed.md has the method.
PAPERS_SIZES = {
    "train_apc": {"layers": 3, "hidden": 512, "batch_size": 256},
    "train_gan": {"width": 64, "batch_size": 64, "critic_updates": 5},
}
APC_FRAMES_A_SECOND = {CHILD_DIRECTED: 1.02e6, AUDIOBOOK: 3.31e6}  # by an utterance's mean seconds
GAN_STEPS_A_SECOND = 14.3  # with items of two seconds; shorter ones are counted as those


def check_gpu_hours(trainings: Sequence[Step]) -> Finding:
    measured = list(filter(_is_as_measured, trainings))
    if not measured:
        text = "none is given: an H100 was timed only at the papers' sizes. Run this on a GPU node."
        return Finding("note", "GPU hours", text)
    text = (
        f"about {sum(map(_h100_seconds, measured)) / 3600:,.1f} on an H100 for {len(measured)} "
        "training(s), from its measured rates, if the disk keeps up. Scoring comes on top."
    )
    if others := len(trainings) - len(measured):
        text += f" So do {others} training(s) of a kind or size that was not measured."
    return Finding("note", "GPU hours", text)


def _is_as_measured(step: Step) -> bool:
    if step.rule not in PAPERS_SIZES or step.settings["precision"] == "float32":
        return False
    sizes = PAPERS_SIZES[step.rule].items()
    return all(getattr(step.settings["training"], name) == size for name, size in sizes)


def _h100_seconds(step: Step) -> float:
    if not (split := split_behind(step)):
        return steps_of(step) / GAN_STEPS_A_SECOND
    size = size_of(split)
    if not size.hours:
        return 0
    mean = float(size.seconds.mean())
    nearest = min(APC_FRAMES_A_SECOND, key=lambda timed: max(timed / mean, mean / timed))
    batch = min(step.settings["training"].batch_size, size.utterances)
    frames = steps_of(step) * batch * 1000 * mean / features_of(split).hop_ms
    return frames / APC_FRAMES_A_SECOND[nearest]

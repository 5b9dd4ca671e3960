"""Writes scores.txt, from the text of each stimulus."""

from pathlib import Path

from speechsyntax.stimuli.gold import read_gold
from speechsyntax.stimuli.stored import write_score_file
from speechsyntax.store.job import job
from speechsyntax.twins.splicing import read_transcripts
from speechsyntax.twins.text_learner import TextLearner


@job
def main(corpus: Path, stimuli: Path, out: Path) -> None:
    learner, trials = TextLearner(read_transcripts(corpus)), read_gold(stimuli / "gold.csv").trials
    names, texts = [*trials.good, *trials.bad], [*trials.good_text, *trials.bad_text]
    scores = [learner.score(text.split()) for text in texts]
    write_score_file(zip(names, scores, strict=True), out)

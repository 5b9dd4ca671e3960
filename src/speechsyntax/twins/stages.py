"""The stages from words to two corpora and their stimuli, and from scores to twins.pdf."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Figures
from speechsyntax.corpora.inventory import TWIN_CORPUS
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.models.family import Described, ScoringStage
from speechsyntax.sources.stages import FetchModel, SplicedSpeech, load_voices
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.listing import find_files
from speechsyntax.store.stage import Job, Result, Stage, Stored
from speechsyntax.twins.about import Contrast
from speechsyntax.twins.lexicon import Lexicon

TWINS_STUDY = "the twins section"


@dataclass(frozen=True)
class VoiceWords(Stage):
    name = "twin_voicing"
    writes = ("data",)

    words: tuple[str, ...]
    takes: int
    voices: Sequence[Stored[FetchModel]]

    def make(self, job: Job) -> None:
        from speechsyntax.twins.voicing import voice_words

        voices = load_voices(self.voices, job.compute.threads)
        voice_words(voices, self.words, self.takes, job.folder / "data")


@dataclass(frozen=True)
class CutTakes(Stage):
    name = "twin_words"
    writes = ("tokens.npz", "takes.csv")

    lexicon: Lexicon
    source: Stored[VoiceWords] | None  # None for the user's own files
    # What planning found wrong with twins.path. It must stop only a run that asks for the twins.
    refusal: str | None = None

    def make(self, job: Job) -> None:
        if self.refusal:
            raise UserError(self.refusal)

        from speechsyntax.twins.takes import cut_takes

        if self.source:
            root = self.source.folder / "data"
            files = find_files(root, (".wav",))
        else:
            files = list(job.files)
            root = Path(job.files[files[0]][0].removesuffix(files[0]))
        cut_takes(root, files, self.lexicon, job.folder)


@dataclass(frozen=True)
class SpliceCorpus(SplicedSpeech):
    name = TWIN_CORPUS
    writes = ("data", "transcripts.txt")

    lexicon: Lexicon
    is_twin: bool
    takes: Stored[CutTakes]

    def make(self, job: Job) -> None:
        from speechsyntax.twins.splicing import write_corpus
        from speechsyntax.twins.takes import load_takes

        write_corpus(self.lexicon, load_takes(self.takes.folder).training, self.is_twin, job.folder)


@dataclass(frozen=True)
class SplicePairs(SplicedSpeech):
    name = "twin_pairs"
    writes = ("data",)

    lexicon: Lexicon
    takes: Stored[CutTakes]

    def make(self, job: Job) -> None:
        from speechsyntax.twins.splicing import write_stimuli
        from speechsyntax.twins.takes import load_takes

        write_stimuli(self.lexicon, load_takes(self.takes.folder).tests, job.folder / "data")


@dataclass(frozen=True)
class ScoreText(ScoringStage):
    """With the text learner, which reads a corpus's transcripts and the stimuli's."""

    name = "score_text"
    gpu = False
    resources_like = None

    corpus: Stored[SpliceCorpus]
    stimuli: Stored[ExtractStimuli]

    def make(self, job: Job) -> None:
        from speechsyntax.stimuli.gold import read_gold
        from speechsyntax.stimuli.stored import write_score_file
        from speechsyntax.twins.splicing import read_transcripts
        from speechsyntax.twins.text_learner import TextLearner

        learner = TextLearner(read_transcripts(self.corpus.folder))
        trials = read_gold(self.stimuli.folder / "gold.csv").trials
        stimuli = zip(
            [*trials.good, *trials.bad], [*trials.good_text, *trials.bad_text], strict=True
        )
        scored = ((name, learner.score(text.split())) for name, text in stimuli)
        write_score_file(scored, job.folder)


@dataclass(frozen=True)
class TwinsTable(Result):
    """Its folder also holds a `TwinsAbout`."""

    name = "twins_table"
    writes = ("twins.csv", "twins_learners.csv", "twins_words.csv")
    requires = TWINS_STUDY
    only_when_asked = True

    data: str
    training: str  # in words
    learners: dict[str, Described]
    lexicon: Lexicon
    left_out: LeftOut
    contrasts: list[Contrast]
    scorers: list[Scorer]  # for each of `scores`
    takes: Stored[CutTakes]
    stimuli: Stored[ExtractStimuli]
    scores: Sequence[Stored[ScoringStage]]

    def make(self, job: Job) -> None:
        from speechsyntax.io.tables import write_table
        from speechsyntax.store.records import save_record
        from speechsyntax.twins import tables
        from speechsyntax.twins.about import ABOUT
        from speechsyntax.twins.caption import about_twins

        scores = dict(zip(self.scorers, (own.folder for own in self.scores), strict=True))
        outcomes = tables.outcomes_of(self.stimuli.folder, scores)
        table = tables.differences(outcomes, self.contrasts, self.data)
        leads = tables.leads(outcomes, self.contrasts, self.data)
        words = tables.word_fates(self.lexicon, self.takes.folder, self.left_out)
        about = about_twins(table, words, self.lexicon, self.data, self.training, self.learners)
        write_table(table, job.folder / "twins.csv")
        write_table(leads, job.folder / "twins_learners.csv")
        write_table(words, job.folder / "twins_words.csv")
        save_record(job.folder / ABOUT, about)


@dataclass(frozen=True)
class TwinsFigure(Result):
    name = "twins_figure"
    writes = ("twins.pdf",)
    requires = TWINS_STUDY
    only_when_asked = True

    figures: Figures
    table: Stored[TwinsTable]

    def make(self, job: Job) -> None:
        from speechsyntax.figures.style import save_pages
        from speechsyntax.figures.twins import twins_figure

        save_pages([twins_figure(self.table.folder, self.figures)], job.folder / "twins.pdf")

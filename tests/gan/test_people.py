"""What people are given to hear, and what is made of their transcripts."""

import numpy as np
import pandas as pd
import pytest
from gan_outputs import WORDS, concatenating, outputs_where

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Items
from speechsyntax.gan.listening.agreement import agreement_table, kappa, rates_by_ear
from speechsyntax.gan.listening.blind import GROUPS, drawn_outputs, real_items
from speechsyntax.gan.listening.user_transcripts import read_answers, with_user_transcripts
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import Token

OUTPUTS = outputs_where(concatenating, seeds=2)
REAL = pd.DataFrame({"clip": ["c1", "c2"], "said": ["a b", "b c"]}).assign(
    experiment="x", group="real items of two words"
)


def answers_in(folder, *tables):
    paths = [folder / f"file{number}.csv" for number in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        write_table(table, path)
    return read_answers(paths, OUTPUTS, REAL, {"x": WORDS})


def heard_by(person, clips, transcripts):
    return pd.DataFrame({"person": person, "clip": list(clips), "transcript": transcripts})


def test_the_sample_is_balanced_and_blind_to_the_transcripts():
    drawn = drawn_outputs(OUTPUTS, 8)
    assert drawn.group.value_counts().to_dict() == dict.fromkeys(GROUPS.values(), 8)
    assert set(drawn.seed) == {0, 1}
    outputs, surrogates = (
        set(drawn[drawn.group == group][["seed", "code", "sample"]].itertuples(index=False))
        for group in ("negative codes", "their surrogates")
    )
    assert outputs == surrogates
    assert set(drawn["clip"]) < set(drawn_outputs(OUTPUTS.assign(transcript=""), 9)["clip"])


@pytest.mark.parametrize("placement", ["left", "random"])
def test_real_items_are_laid_out_like_outputs_and_no_word_is_cut(placement):
    tokens = [Token(w, "", w, np.ones(n)) for w, n in zip("abc", (40, 55, 120), strict=True)]
    items = list(real_items("x", tokens, Items(samples=100, placement=placement), 30))
    assert {item.said for item in items} == {"a", "b", "a a", "a b", "b a"}
    assert len({item.clip for item in items}) == 60
    assert all(item.audio[0] for item in items) == (placement == "left")
    for item in items:
        lengths = [{"a": 40, "b": 55}[word] for word in item.said.split()]
        assert (len(item.audio), item.audio.sum()) == (100, sum(lengths))
    assert {item.group for item in real_items("x", tokens, Items(samples=70))} == {
        "real items of one word"
    }


def test_an_edited_table_overrides_the_transcriber(tmp_path):
    edited = OUTPUTS[OUTPUTS.condition == "trained"].drop(columns=["condition", "clip"])
    edited.loc[3, ["transcript", "model_transcript"]] = "e e"  # as an earlier transcriber heard it
    edited.loc[0, "transcript"], edited.loc[1, "labelled_by"] = "C  c", "me"
    edited.loc[2, "transcript"], edited.loc[0, "code"] = "", "1, 0, 0, 0, 0"
    found = with_user_transcripts(OUTPUTS, answers_in(tmp_path, edited))
    assert found.transcript[:4].tolist() == ["c c", "a", "a", "a"]
    assert found.index[found.labelled_by == "user-labelled"].tolist() == [0, 1]

    faults = {
        "model": ("run-9", "another model"),
        "code": ("[9]", "no output"),
        "transcript": ("zebra", "words"),
    }
    for column, (value, cause) in faults.items():
        with pytest.raises(UserError, match=f"file0.csv, line 2: .*{cause}"):
            answers_in(tmp_path, edited[:1].assign(**{column: value}))


def test_the_majority_overrides_the_transcriber(tmp_path):
    clips = OUTPUTS["clip"][:3]
    said = {"ann": ["b", "b", "b"], "bo": ["b", "c", "c"], "cy": ["", "c", "d"]}
    answers = answers_in(tmp_path, *(heard_by(name, clips, own) for name, own in said.items()))
    found = with_user_transcripts(OUTPUTS, answers)[:3]
    assert found.transcript.tolist() == ["b", "c", "a"]
    assert found.labelled_by.tolist() == ["user-labelled", "user-labelled", "model-labelled"]
    assert found.recogniser_transcript.tolist() == found.model_transcript.tolist() == ["a"] * 3


def test_one_person_in_two_files_counts_once(tmp_path):
    early, late = heard_by("Ann", ["c1"], "a"), heard_by("ann", ["C1", "c2"], ["A", "b"])
    assert len(answers_in(tmp_path, early, late)) == 2
    with pytest.raises(UserError, match=r"file1.csv, line 2: one person has two"):
        answers_in(tmp_path, early, late.assign(transcript="c"))
    with pytest.raises(UserError, match=r"file0.csv, line 2: this run has no such clip"):
        answers_in(tmp_path, early.assign(clip="c3"))


def test_rates_by_ear_and_agreement(tmp_path):
    drawn = drawn_outputs(OUTPUTS, 10)
    missing_four = drawn.transcript.mask(drawn.groupby("group").cumcount() < 4, "silence")
    ann = pd.concat(
        [heard_by("ann", drawn["clip"], missing_four), heard_by("ann", REAL["clip"], "a b")]
    )
    answers = answers_in(tmp_path, ann, heard_by("bo", drawn["clip"], drawn.transcript))

    rates = rates_by_ear(OUTPUTS, REAL, answers, ()).set_index(["measure", "person", "group"])
    several = rates.rate.sort_index()["multi_word"]
    assert several[several > 0].to_dict() == {
        ("ann", "negative codes"): 0.6,
        ("ann", "real items of two words"): 1,
        ("bo", "negative codes"): 1,
    }
    assert rates.rate["exactly_right", "ann", "real items of two words"] == 0.5
    assert ((rates.low <= rates.rate) & (rates.rate <= rates.high) & (rates.low < rates.high)).all()

    # After people's transcripts have replaced its own, the transcriber must not simply agree.
    agreement = agreement_table(
        with_user_transcripts(OUTPUTS, answers[answers.person == "ann"]), answers
    )
    agreement = agreement.set_index(["first", "second"])
    for other in ("transcriber", "recogniser", "person bo"):
        found = agreement.loc["person ann", other]
        assert found[:5].tolist() == pytest.approx([20, 0.6, 0.3, 0.5, 0.3])
    models = agreement.loc["transcriber", "recogniser"]
    assert (models.outputs, models.kappa) == ((OUTPUTS.condition == "trained").sum(), 1)


def test_kappa_is_cohens():
    # They agree on 35 of 50, and would on 25 by chance.
    first, second = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [20, 5, 10, 15], axis=1)
    assert kappa(pd.Series(first), pd.Series(second)) == pytest.approx(0.4)

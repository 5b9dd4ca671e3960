from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sounds import write_rows

from speechsyntax.config.errors import UserError
from speechsyntax.evaluation.accuracy import Design
from speechsyntax.io.audio import read_audio
from speechsyntax.sources.demo_pairs import minimal_pairs
from speechsyntax.stimuli.gold import SYNTACTIC, read_gold
from speechsyntax.stimuli.pairs import read_pairs
from speechsyntax.stimuli.voicing import voice_pairs


def voiced(table, voices, folder):
    voice_pairs(read_pairs(table), voices, folder)


def test_piper_repeats_itself(voice):
    assert np.array_equal(voice.say("The tiny goat."), voice.say("The tiny goat."))


def test_the_sound_does_not_depend_on_the_threads(tmp_path, voice):
    write_rows(
        tmp_path / "pairs.csv",
        [("phenomenon", "grammatical", "ungrammatical"), *minimal_pairs("dev", 1)[:3]],
    )
    made = []
    for threads in (1, 3):
        voice_pairs(read_pairs(tmp_path / "pairs.csv"), [voice], tmp_path / str(threads), threads)
        made.append({file.name: file.read_bytes() for file in (tmp_path / str(threads)).iterdir()})
    assert made[0] == made[1] and len(set(made[0].values())) == 7


def test_a_table_becomes_a_benchmark_folder_whose_gold_file_can_be_voiced_again(tmp_path, voice):
    table = "Our items\r\nGrammatical;Ungrammatical\r\n"
    table += "The dog's bowl;The dog s bowl\r\n;\r\n../Cats nap;=Cats naps\r\n"
    (tmp_path / "pairs.csv").write_bytes(table.encode("utf-8-sig"))
    voiced(tmp_path / "pairs.csv", [voice], tmp_path / "out")
    gold = read_gold(tmp_path / "out/gold.csv")
    assert (gold.synthesiser, len(gold.filenames)) == ("Piper", 4)
    assert gold.trials.bad_text.tolist() == ["The dog s bowl", "=Cats naps"]
    heard = read_audio(tmp_path / "out" / f"{gold.trials.good[0]}.wav", 9)
    assert heard == pytest.approx(voice.say("The dog's bowl."), abs=1e-4)
    assert read_pairs(tmp_path / "out/gold.csv").table.grammatical.tolist() == [
        "The dog's bowl",
        "../Cats nap",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,Cats nap,", "has no words"),
        ("x,Cats nap,Cats  nap", "are the same"),
        (",a,b", "name the phenomenon"),
    ],
)
def test_faulty_pair_tables(tmp_path, row, cause):
    (tmp_path / "pairs.csv").write_text(f"phenomenon,grammatical,ungrammatical\n{row}\n")
    with pytest.raises(UserError, match=f"pairs.csv, line 2.*{cause}"):
        read_pairs(tmp_path / "pairs.csv")


@pytest.mark.parametrize("count", [4, 32, 64])
def test_the_demos_agreement_sets_are_counterbalanced(count):
    dev, test = minimal_pairs("dev", count), minimal_pairs("test", count)
    assert list(Counter(name for name, *_ in set(dev)).values()) == [count] * 6
    assert not set(dev) & set(test)
    assert not {good for _, good, _ in dev} & {bad for *_, bad in dev}
    for phenomenon in {name for name, *_ in dev}:
        good, bad = (
            Counter(word for row in dev if row[0] == phenomenon for word in row[side].split())
            for side in (1, 2)
        )
        assert good == bad


@pytest.mark.parametrize("pair_set", ["dev", "test"])
def test_the_demo_has_enough_different_words_for_an_interval(pair_set, tmp_path):
    pairs = minimal_pairs(pair_set, 32)
    rows = [
        (number, text, "B", phenomenon, correct, text)
        for number, (phenomenon, good, bad) in enumerate(pairs)
        for correct, text in ((1, good), (0, bad))
    ]
    write_rows(tmp_path / "gold.csv", [SYNTACTIC, *rows])
    outcomes = np.random.default_rng(0).integers(0, 3, len(pairs)) / 2
    table = Design(tmp_path / "gold.csv").table(outcomes)
    assert len(rows) == 384 and (table.high - table.low).max() < 0.5


def pairs_in(tmp_path, *pairs):
    write_rows(tmp_path / "pairs.csv", [("grammatical", "ungrammatical"), *pairs])
    return tmp_path / "pairs.csv"


@pytest.mark.parametrize(
    "marked",
    [
        *(f"{mark}The dog sleep" for mark in ["*", "* ", "??", "?*", "*/?", "#", "%", "!", "(*) "]),
        *(f"{mark}The dog sleep" for mark in ["\u2217", "\uff0a", "✗ "]),
        "The dog *sleep",
        "The dog #sleep",
        "The dog sleep*",
        "The dog sleep (#)",
        "The dog # sleep %",
    ],
)
def test_judgement_marks_are_not_voiced(tmp_path, marked):
    pairs = read_pairs(pairs_in(tmp_path, ("✓Is 5% of #1 ok?", marked)))
    assert pairs.table.iloc[0].tolist()[2:] == ["Is 5% of #1 ok?", "The dog sleep"]


def test_a_starred_sentence_sounds_as_it_would_unstarred_and_shows_its_phonemes(tmp_path, voice):
    voiced(pairs_in(tmp_path, ("A dog sleeps", "*A dog sleep")), [voice], tmp_path / "out")
    bad = pd.read_csv(tmp_path / "out/gold.csv").iloc[1]
    heard = read_audio(tmp_path / f"out/{bad.filename}.wav", 9)
    assert heard == pytest.approx(voice.say("A dog sleep."), abs=1e-4)
    assert bad.phonemes.endswith("sl\u02c8i\u02d0p.")


@pytest.mark.parametrize("as_gold", [False, True])
@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("The dog's bowl", "The dogs bowl", "same phonemes"),
        ("The dog barks", "The dog barks.", "same phonemes"),
        ("Cats nap", "*Cats nap", "are the same"),
        ("*Cats naps", "Cats nap", "Swap the two"),
        ("Who left", "Who (*that) left", "two sentences"),
        ("He is here", "He is/*are here", "two sentences"),
        ("They are here", "They *is/are here", "two sentences"),
        ("狗在睡觉", "狗睡觉在", "cannot read '狗'"),
        ("пёс спит", "пёс спят", "cannot read"),
        ("Tôi ở nhà", "Tôi nhà ở", "cannot read 'ở'"),
        ("A 🐕 naps", "A 🐕 nap", "cannot read"),
        ("a " * 251, "b", "over 500 characters"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_what_cannot_be_voiced_is_refused_first(tmp_path, voice, good, bad, cause, as_gold):
    table = pairs_in(tmp_path, (good, bad))
    if as_gold:
        sides = [(1, "g", "B", "t", 1, good), (1, "b", "B", "t", 0, bad)]
        write_rows(table, [SYNTACTIC, *sides])
    with pytest.raises(UserError, match=f"pairs.csv, line 2: .*{cause}"):
        voiced(table, [voice], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_loanwords_and_a_question_can_be_voiced(tmp_path, voice):
    table = pairs_in(tmp_path, ("Émile’s naïve café?", "Émile’s naïve café"))
    voiced(table, [voice], tmp_path / "out")
    assert len(read_gold(tmp_path / "out/gold.csv").filenames) == 2


def test_a_tables_own_columns_reach_the_gold_file(tmp_path, voice):
    rows = [("ID", "grammatical", "ungrammatical", "List"), ("s7", "Cats nap", "Cats naps", "A")]
    write_rows(tmp_path / "pairs.csv", rows)
    voiced(tmp_path / "pairs.csv", [voice], tmp_path / "out")
    (own,) = read_gold(tmp_path / "out/gold.csv").own_by_trial().to_dict("records")
    assert (own["own_id"], own["list"]) == ("s7", "A")

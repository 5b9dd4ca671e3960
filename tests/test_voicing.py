from collections import Counter

import numpy as np
import pytest

from speechsyntax.audio import read_audio
from speechsyntax.benchmark.gold import read_gold
from speechsyntax.benchmark.voicing import read_pairs, voice_pairs
from speechsyntax.demo.sentences import minimal_pairs
from speechsyntax.errors import UserError


def test_piper_repeats_itself(voice):
    assert np.array_equal(voice.say("The tiny goat."), voice.say("The tiny goat."))


def test_a_table_becomes_a_benchmark_folder_whose_gold_file_can_be_voiced_again(tmp_path, voice):
    table = "Our items\r\nGrammatical;Ungrammatical\r\n"
    table += "The dog's bowl;The dog s bowl\r\n;\r\n../Cats nap;=Cats naps\r\n"
    (tmp_path / "pairs.csv").write_bytes(table.encode("utf-8-sig"))
    voice_pairs(read_pairs(tmp_path / "pairs.csv"), [voice], tmp_path / "out")
    gold = read_gold(tmp_path / "out/gold.csv")
    assert (gold.synthesiser, len(gold.filenames)) == ("Piper", 4)
    assert gold.trials.bad_text.tolist() == ["The dog s bowl", "'=Cats naps"]
    heard = read_audio(tmp_path / "out" / f"{gold.trials.good[0]}.wav", 9)
    assert heard == pytest.approx(voice.say("The dog's bowl."), abs=1e-4)
    assert read_pairs(tmp_path / "out/gold.csv").grammatical.tolist() == [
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

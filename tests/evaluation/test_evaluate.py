import io
import random

import numpy as np
import pandas as pd
import pytest
from commands import speechsyntax
from sounds import write_rows

from speechsyntax.config.errors import UserError
from speechsyntax.evaluation.accuracy import evaluate

GOLD = """id,filename,voice,type,subtype,correct,transcription
1,a_B,B,order,order,1,The red hat
1,b_B,B,order,order,0,The hat red
1,a_I,I,order,order,1,The red hat
1,b_I,I,order,order,0,The hat red
2,c_B,B,agreement,agreement,1,Dogs bark
2,d_B,B,agreement,agreement,0,Dogs barks
2,c_I,I,agreement,agreement,1,Dogs bark
2,d_I,I,agreement,agreement,0,Dogs barks
"""
SCORES = "a_B -1.5\nb_B -2.25\na_I -1.5\nb_I -1.5\nc_B -3\nd_B -2.5e0\nc_I 0.5\nd_I 0.25\n"
EXPECTED = {"agreement": 0.5, "order": 0.75, "overall": 0.625}


def accuracies(tmp_path, gold=GOLD, scores=SCORES):
    (tmp_path / "gold.csv").write_bytes(gold.encode() if isinstance(gold, str) else gold)
    (tmp_path / "scores.txt").write_bytes(scores.encode())
    return (
        evaluate(tmp_path / "gold.csv", tmp_path / "scores.txt")
        .set_index("phenomenon")
        .accuracy.to_dict()
    )


@pytest.mark.parametrize(
    "gold",
    [
        GOLD,
        "\ufeff" + GOLD.replace("\n", "\r\n"),
        GOLD.replace(",", ";"),
        GOLD.replace(",", "\t"),
        GOLD.replace(",", ", "),
        GOLD.replace("\n", ",,\n,,,\n\n"),
        GOLD.replace("filename,voice", "FileName, VOICE "),
        GOLD.replace(",1,T", ",1.00E+00,T"),
        "My pairs, 2026\n\n" + GOLD,
        GOLD.replace(",1,T", ",TRUE,T").replace(",0,", ",FALSE,"),
        GOLD.replace("Dogs bark\n", '"Dogs, bark"\n'),
    ],
)
def test_gold_files_as_they_are_saved(tmp_path, gold):
    assert accuracies(tmp_path, gold=gold) == EXPECTED


@pytest.mark.parametrize(
    "scores",
    [
        "\ufeff" + SCORES.replace("\n", "\r\n\r\n"),
        SCORES.replace(" ", "\t"),
        "name,score\n" + SCORES.replace(" ", ","),
        "Model 2\n" + SCORES.replace(" ", ";").replace(".", ","),
        '"' + SCORES.replace(" ", '","').replace("\n", '"\n"')[:-1],
        SCORES.replace(" ", ".wav "),
        SCORES.replace(" -", " −"),
        SCORES + "a_B -1.5\n",
    ],
)
def test_score_files_as_they_are_saved(tmp_path, scores):
    assert accuracies(tmp_path, scores=scores) == EXPECTED


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        (SCORES.replace("d_I 0.25\n", ""), "no score for 1 stimuli: d_I"),
        (SCORES.replace("0.25\n", "nan\n"), "line 8: d_I scores nan"),
        (SCORES.replace("-1.5", "-inf", 1), "line 1: a_B scores -inf"),
        (SCORES.replace("-3", ""), "line 5"),
        (SCORES.replace("-3", "-3 7"), "no score for 1 stimuli: c_B"),
        (SCORES + "a_B 4\n", "two different scores"),
        (SCORES.replace("-3", "-1,234"), "decimals or thousands"),
        (SCORES.replace(" ", ",").replace(".", ","), "line 1"),
        ("", "scores none"),
    ],
)
def test_a_faulty_score_file_never_becomes_an_accuracy(tmp_path, scores, cause):
    with pytest.raises(UserError, match=f"scores.txt.*{cause}"):
        accuracies(tmp_path, scores=scores)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        (GOLD.replace("1,b_I,I,order,order,0,The hat red\n", ""), "line 4: each id needs"),
        (GOLD.replace("0,Dogs", "1,Dogs"), "each id needs"),
        (GOLD.replace("0,Dogs", "no,Dogs"), "must be 1 or 0"),
        (GOLD.replace("Dogs bark\n", "Dogs, bark\n"), "line 6: the cells do not fit"),
        (GOLD.replace("voice", "speaker"), "no header row"),
        (GOLD.encode("utf-16"), "not UTF-8"),
    ],
)
def test_faulty_gold_files(tmp_path, gold, cause):
    with pytest.raises(UserError, match=f"gold.csv.*{cause}"):
        accuracies(tmp_path, gold=gold)


@pytest.mark.parametrize("line", ["{},{},apc", "{},{},7", "0,{},{}", '"{}";{};3', "{}.wav\t{}\tx"])
@pytest.mark.parametrize("voices", ["BI", "I"])
def test_a_score_file_with_an_extra_column_is_told_so(tmp_path, line, voices):
    rows = [row.split() for row in SCORES.splitlines()]
    text = "".join((line if n[-1] in voices else "{} {}").format(n, s) + "\n" for n, s in rows)
    with pytest.raises(UserError, match=r"scores.txt.*[Ll]ine \d.*emove \w+ extra column"):
        accuracies(tmp_path, scores="name,score,model\n" + text)


def test_ids_may_start_again_in_each_subtype(tmp_path):
    gold = GOLD.replace("2,c", "1,c").replace("2,d", "1,d").replace("agreement,a", "order,a")
    assert accuracies(tmp_path, gold) == {"order": 0.625, "overall": 0.625}
    assert evaluate(tmp_path / "gold.csv", tmp_path / "scores.txt").pairs.tolist() == [2, 2]


def test_the_two_sides_of_a_pair_may_differ_in_subtype(tmp_path):
    assert accuracies(tmp_path, GOLD.replace("order,0", "swapped,0")) == EXPECTED


def test_a_whole_voice_may_be_left_out_and_is_reported(tmp_path, caplog):
    one_voice = "".join(line for line in SCORES.splitlines(True) if "_B" in line)
    assert accuracies(tmp_path, scores=one_voice) == {"agreement": 0, "order": 1, "overall": 0.5}
    assert "leaves out the voice(s) I" in caplog.text


@pytest.mark.parametrize("seed", range(5))
def test_lexical_accuracy_matches_nested_means(tmp_path, seed):
    chance, rows, scores, wins = random.Random(seed), [], {}, {}
    for pair in range(40):
        word = chance.choice(["null", "nan", "cat", "dog", "owl"])
        for voice in chance.sample("BIJ", chance.randint(1, 3)):
            good, bad = f"{word}-{voice}", f"z_ɪ_{pair}-{voice}"
            rows += [(pair, good, voice, word, 1), (pair, bad, voice, "", 0)]
            a, b = (scores.setdefault(name, chance.randint(0, 4)) for name in (good, bad))
            wins.setdefault(word, {}).setdefault(voice, []).append((a > b) + (a == b) / 2)
    chance.shuffle(rows)
    write_rows(tmp_path / "g.csv", [("id", "filename", "voice", "word", "correct"), *rows])
    text = "".join(f"{name} {score}\n" for name, score in scores.items())
    expected = np.mean([np.mean([np.mean(own) for own in by.values()]) for by in wins.values()])
    found = accuracies(tmp_path, (tmp_path / "g.csv").read_bytes(), text)
    assert found == pytest.approx({"overall": expected})


def test_the_command_reports_a_fault_without_a_traceback(tmp_path):
    ran = speechsyntax("evaluate", tmp_path / "absent.csv", tmp_path / "scores.txt")
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "absent.csv: cannot be read" in ran.stderr and "Traceback" not in ran.stderr


@pytest.mark.parametrize(
    ("task", "model", "expected"),
    [
        (
            "syntactic",
            "stela",
            [0.5859, 0.5284, 0.5167, 0.5048, 0.4847, 0.5623, 0.5231481481481481],
        ),
        (
            "syntactic",
            "babyberta",
            [0.7281, 0.5515, 0.5861, 0.5598, 0.7093, 0.9909, 0.7041666666666667],
        ),
        ("lexical", "stela", [0.5954862041253685]),
    ],
)
def test_published_scores_in_any_row_order(reference_data, tmp_path, task, model, expected):
    sources = {"gold.csv": f"{task}/dev/gold.csv", "scores.txt": f"scores/{model}-{task}-dev.txt"}
    for name, source in sources.items():
        first, *rest = (reference_data / "babyslm" / source).read_text("utf-8").splitlines()
        random.Random(0).shuffle(rest)
        (tmp_path / name).write_text("\n".join([first, *rest]), "utf-8")
    table = pd.read_csv(io.StringIO(speechsyntax("evaluate", *sources, cwd=tmp_path).stdout))
    assert list(table.columns[:5]) == ["phenomenon", "pairs", "accuracy", "low", "high"]
    assert table.accuracy.tolist() == pytest.approx(expected, abs=5e-5)
    assert table.set_index("phenomenon").accuracy["overall"] == pytest.approx(
        expected[-1], abs=1e-12
    )
    if task == "syntactic":
        assert table.pairs.tolist() == [320, 194, 389, 209, 719, 329, 2160]
    if (task, model) == ("syntactic", "stela"):
        assert table.standard_error[0] == pytest.approx(0.04, abs=0.005)

"""Speech BabyLM's pairs.csv, other subsets, and ZeroSpeech's sBLIMP and sWUGGY."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from speechsyntax.config.errors import UserError
from speechsyntax.evaluation.accuracy import evaluate
from speechsyntax.report.audit import audit

GOLD, SCORES, PAIRS = Path("gold.csv"), Path("scores.txt"), Path("pairs.csv")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_scores(rows, path=SCORES):
    rows[["filename", "score"]].to_csv(path, sep=" ", header=False, index=False)


def written(columns):
    """24 pairs in two voices, with random scores. `columns` gives the rest of each row."""
    rows = pd.DataFrame(
        {"id": pair, "filename": f"f{pair}{voice}{correct}", "voice": voice, "correct": correct}
        | columns(pair, correct)
        for pair, voice, correct in product(range(24), "AB", (1, 0))
    )
    rows.to_csv(GOLD, index=False)
    rows["score"] = np.random.default_rng(1).normal(size=len(rows)).round(4)
    write_scores(rows)
    return rows


@pytest.fixture
def sentences():
    return written(
        lambda pair, correct: {
            "type": f"t{pair // 12}",
            "subtype": f"s{pair // 6}",
            "transcription": " ".join([f"a{pair}", f"n{pair}"][:: 2 * correct - 1]),
        }
    )


def as_pairs(rows):
    sides = [rows[rows.correct == side].rename(columns={"score": "log_prob"}) for side in (1, 0)]
    pairs = pd.merge(*sides, on=["id", "voice"], suffixes=("_correct", "_wrong"))
    return pairs.assign(score=(pairs.log_prob_correct > pairs.log_prob_wrong).astype(int))


def accuracies(table):
    return pytest.approx(dict(zip(table.phenomenon, table.accuracy, strict=True)))


@pytest.mark.parametrize("saved", [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}])
def test_a_row_for_each_pair_gives_what_a_line_for_each_stimulus_gives(sentences, saved):
    as_pairs(sentences).to_csv(PAIRS, index=False, **saved)
    pd.testing.assert_frame_equal(evaluate(GOLD, PAIRS), evaluate(GOLD, SCORES))


def test_a_subset_is_judged_as_a_gold_file_of_those_pairs_would_be_and_is_marked(sentences):
    some = sentences[sentences["id"] % 3 > 0]
    as_pairs(some).to_csv(PAIRS, index=False)
    write_scores(some, "some.txt")
    some.drop(columns="score").to_csv("some.csv", index=False)
    expected = evaluate(Path("some.csv"), SCORES).assign(scored="a subset: 16 of the 24 pairs")
    pd.testing.assert_frame_equal(evaluate(GOLD, PAIRS), expected)
    pd.testing.assert_frame_equal(evaluate(GOLD, Path("some.txt"), is_subset=True), expected)
    with pytest.raises(UserError, match=r"has no score for 32 stimuli.*--subset"):
        evaluate(GOLD, Path("some.txt"))

    audit(GOLD, ["pairs.csv", "scores.txt"], [], None, Path("out"))
    table = pd.read_csv("out/accuracy.csv")
    assert table.split.str.endswith("(subset)").all()
    assert table.low.tolist() == pytest.approx(2 * expected.low.tolist())
    assert pd.read_csv("out/claims.csv").scope.str.contains("16 of the 24 pairs").all()


@pytest.mark.parametrize("file", [PAIRS, SCORES])
def test_a_file_that_is_cut_off_within_a_pair_is_refused(sentences, file):
    as_pairs(sentences).to_csv(PAIRS, index=False)
    lines = file.read_text().splitlines(keepends=True)
    last = 2 if file == PAIRS else 4
    start, end = "".join(lines[:-last]), "".join(lines[-last:])
    # In a plain file, the last score may lose digits unseen.
    whole = len(end) - 1 if file == PAIRS else end.rindex(" ") + 2
    for cut in range(1, whole):
        file.write_text(start + end[:cut])
        with pytest.raises(UserError):
            evaluate(GOLD, file, is_subset=True)


def test_sblimp_is_reported_by_subtype(sentences):
    pairs = as_pairs(sentences)
    by_subtype = pairs.groupby(pairs.type_correct + "/" + pairs.subtype_correct).score.mean()
    expected = {**pairs.groupby("type_correct").score.mean(), "overall": pairs.score.mean()}
    assert accuracies(evaluate(GOLD, SCORES, benchmark="sblimp")) == expected | {**by_subtype}

    audit(GOLD, ["scores.txt"], [], None, Path("out"), benchmark="sblimp")
    assert accuracies(pd.read_csv("out/accuracy_by_part.csv")) == {**by_subtype}
    assert "t1/s3" in Path("out/report.html").read_text()
    with pytest.raises(UserError, match="is not a gold file of swuggy"):
        evaluate(GOLD, SCORES, benchmark="swuggy")


def test_swuggy_is_averaged_over_ids_and_babyslms_task_over_words():
    def word(pair, correct):
        number = max(pair, 9)  # one word has ten ids
        return {"word": f"w{number}" * correct, "frequency": number % 3 if correct else None}

    pairs = as_pairs(written(word))
    by_word = pairs.groupby("word_correct").score.mean().mean()
    assert accuracies(evaluate(GOLD, SCORES)) == {"overall": by_word}
    assert by_word != pytest.approx(pairs.score.mean())
    assert accuracies(evaluate(GOLD, SCORES, benchmark="swuggy")) == {
        "overall": pairs.score.mean(),
        "in vocabulary": pairs.score[pairs.frequency_correct >= 1].mean(),
        "out of vocabulary": pairs.score[pairs.frequency_correct < 1].mean(),
    }

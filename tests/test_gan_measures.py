import numpy as np
import pandas as pd
import pytest
from huggingface_hub import snapshot_download

from speechsyntax.gan.codes import code_text, sweep_codes
from speechsyntax.gan.listening_items import split_tokens
from speechsyntax.gan.rates import purity_table, rate_table, with_measures
from speechsyntax.gan.sweep import sweep_inputs
from speechsyntax.gan.tokens import read_tokens
from speechsyntax.gan.transcriber import build_transcriber
from speechsyntax.gan.user_transcripts import with_user_transcripts
from speechsyntax.gan.word_files import find_word_files
from speechsyntax.io.tables import write_table
from speechsyntax.papers.begus_lu_wang.claims import gan_claims
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Code, Compute, Experiment, Transcriber
from speechsyntax.training.device import choose_hardware

WORDS = ("a", "b", "c", "d", "e")
EXPERIMENT = Experiment(words=WORDS)
CALIBRATION = pd.DataFrame(
    {
        "kind": ["1 word", "2 words", "3 words"],
        "exact": 0.95,
        "count_right": 0.96,
        "extra_words": 0.01,
    }
)


def outputs_where(say):
    rows = [
        (
            "x",
            condition,
            code_text(vector),
            sample,
            on_grid,
            "run-1",
            "model-labelled",
            say(condition, np.array(vector)),
        )
        for condition in ("trained", "noise", "untrained")
        for vector, on_grid in sweep_codes(Code(), [1, 5], []).items()
        for sample in range(10)
        if on_grid or condition == "trained"
    ]
    columns = [
        "experiment",
        "condition",
        "code",
        "sample",
        "on_grid",
        "model",
        "labelled_by",
        "transcript",
    ]
    return pd.DataFrame(rows, columns=columns)


def concatenating(condition, code):
    if condition != "trained":
        return "unintelligible"
    return "a b" if code.min() < 0 else WORDS[code.argmax()]


def test_the_grid_is_symmetric_and_holds_the_papers_and_the_users_codes():
    codes = sweep_codes(Code(), [1, 2, 50], [[0, 0, 7.5, 0, -1]])
    grid = {code for code, on_grid in codes.items() if on_grid}
    assert len(grid) == 31 * 3 * 2
    assert grid == {tuple(-entry for entry in code) for code in grid}
    assert {(-3, -2, -3, -2, 2), (0, -2, -2, -2, 0), (5, 0, 0, 0, 0), (0, 0, 7.5, 0, -1)} <= set(
        codes
    )
    assert sum(sweep_codes(Code("one-hot", 20), [1], []).values()) == 63 * 2


def test_every_code_gets_the_same_noise_and_the_control_pushes_it_as_far():
    first, second = (
        sweep_inputs(v, "trained", Code(), 10) for v in ([1, 0, 0, 0, 0], [0, -9, 0, 0, -9])
    )
    control = sweep_inputs([0, -9, 0, 0, -9], "noise", Code(), 10)
    assert np.array_equal(first[:, 5:], second[:, 5:]) and len(np.unique(first[:, 5])) == 10
    assert np.array_equal(control[:, :5], np.tile(np.eye(5), (2, 1)))
    assert control[:, 5:] - first[:, 5:] == pytest.approx(
        np.tile([0, -9, 0, 0, -9] + [0] * 90, (10, 1))
    )


def test_measures():
    transcripts = ["silence", "a", "a a", "b c a", "a c b", "c b a"]
    found = with_measures(pd.DataFrame({"code": "[0 -2]", "transcript": transcripts}), ("a", "b"))
    assert found.multi_word.tolist() == [0, 0, 1, 1, 1, 1]
    assert found.repetition.tolist() == [0, 0, 1, 0, 0, 0]
    assert found.withheld_pair.tolist() == [0, 0, 0, 0, 0, 1]


def test_rates_and_purity():
    outputs = outputs_where(concatenating)
    rates = rate_table(outputs, EXPERIMENT).query(
        "measure == 'multi_word' and condition == 'trained'"
    )
    assert dict(zip(rates.signed_size, rates.rate, strict=True)) == {-5: 1, -1: 1, 1: 0, 5: 0}
    assert (rates.outputs == 310).all() and (rates.high > rates.low).all()
    purity = purity_table(outputs, EXPERIMENT).query("scale == 5")
    assert (purity.transcript.tolist(), purity.share.tolist()) == (list(WORDS), [1] * 5)


def verdicts(say, calibration=CALIBRATION):
    claims = gan_claims("x", EXPERIMENT, outputs_where(say), calibration, "")
    return [(claim.found.verdict, claim.found.explained_by) for claim in claims]


def test_verdicts_follow_the_controls():
    assert verdicts(concatenating) == [("supported", "")] * 3 + [("not supported", "")] * 2
    any_large_code = verdicts(
        lambda c, code: concatenating(c, -abs(code) if abs(code).max() > 1 else abs(code))
    )
    assert any_large_code[1:3] == [
        ("explained by a control", "positive codes"),
        ("not supported", "positive codes"),
    ]
    assert set(verdicts(lambda *_: "unintelligible")) == {("undertrained", "")}


def test_a_rate_must_pass_the_transcribers_own_mishearings():
    def repeating(condition, code):
        return (
            "a a" if condition == "trained" and code.min() == -5 else concatenating(condition, code)
        )

    assert verdicts(repeating)[3][0] == "supported"
    assert verdicts(repeating, CALIBRATION.assign(exact=0.72))[3][0] != "supported"


def test_users_transcripts_override_the_models(tmp_path):
    outputs, path = outputs_where(concatenating), tmp_path / "mine.csv"
    edited = outputs[outputs.condition == "trained"].drop(columns="condition")
    edited.loc[3, "transcript"] = "e e"  # as an earlier transcriber heard it
    edited["model_transcript"] = edited.transcript
    edited.loc[0, "transcript"], edited.loc[1, "labelled_by"] = "C  c", "me"
    edited.loc[2, "transcript"], edited.loc[0, "code"] = "", "1, 0, 0, 0, 0"
    write_table(edited, path)
    found = with_user_transcripts(outputs, path, {"x": WORDS})
    assert found.transcript[:4].tolist() == ["c c", "a", "a", "a"]
    assert found.index[found.labelled_by == "user-labelled"].tolist() == [0, 1]

    faults = {
        "model": ("run-0", "another model"),
        "code": ("[9]", "no output"),
        "transcript": ("zebra", "words"),
    }
    for column, (value, cause) in faults.items():
        write_table(edited[:1].assign(**{column: value}), path)
        with pytest.raises(UserError, match=f"mine.csv, line 2: .*{cause}"):
            with_user_transcripts(outputs, path, {"x": WORDS})


def test_the_transcriber_on_real_words_from_unheard_speakers(reference_data):
    root, words = reference_data / "words", ["down", "eight", "five", "go", "happy"]
    tokens, _ = read_tokens(root, find_word_files(root, words).files, words)
    train, held_out, _ = split_tokens(tokens)
    assert not {token.speaker for token in train} & {token.speaker for token in held_out}
    whisper = snapshot_download(
        Transcriber.encoder, allow_patterns=["config.json", "model.safetensors"]
    )
    _, table = build_transcriber(
        tokens, root / whisper, (2000, 100), choose_hardware(Compute(threads=2))
    )
    table = table.set_index("kind")
    spoken = table.loc[["1 word", "2 words", "3 words"]]
    assert spoken.count_right.mean() >= 0.95 and spoken.exact.mean() >= 0.85
    assert table.exact[["0 words", "noise", "reversed speech"]].min() >= 0.9

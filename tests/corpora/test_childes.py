"""CHILDES as users unpack it, and the first author's rule for choosing its utterances."""

from pathlib import Path

import pytest
from sounds import chat_text, write_chat

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.chat_transcripts import read_chat
from speechsyntax.corpora.formats import survey
from speechsyntax.plan.config import load_config

ALIGNED = ["*MOT: hello . •0_900•"]


@pytest.fixture(autouse=True)
def in_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("media").mkdir()


def matched(transcripts, media, **settings):
    for name in transcripts:
        write_chat(Path("cha", name), ALIGNED)
    for name in media:
        Path("media", name).parent.mkdir(parents=True, exist_ok=True)
        Path("media", name).touch()
    found = survey(Corpus("chat", media="media", **settings), Path("cha")).recordings
    return {name: files[1].removeprefix("media/") for name, files in found if files[1:]}


@pytest.mark.parametrize(
    ("transcript", "media"),
    [
        ("Brown/Adam/a.cha", "Brown/Adam/a.mp3"),
        ("Adam/a.cha", "Eng-NA/Brown/Adam/a.mp3"),  # a zip has no top folder
        ("a.cha", "Eng-NA/Brown/a.mp4"),
        ("Eng-NA/Adam/a.cha", "Eng-NA/Brown/Adam/a.mp3"),
        ("Eng-NA/Brown/Brown/Adam/a.cha", "Brown/Adam/0wav/a.wav"),
        ("Brown/Adam/a.cha", "media.talkbank.org/childes/Brown/Adam/a.mp3?f=save"),
    ],
)
def test_media_is_found_however_the_zips_were_unpacked(transcript, media):
    assert matched([transcript], [media]) == {transcript: media}


def test_namesakes_are_told_apart_by_their_folders():
    media = ["Eng-NA/Brown/Adam/a.mp3", "Eng-NA/Brown/Eve/a.mp3"]
    assert list(matched(["Adam/a.cha", "Eve/a.cha"], media).values()) == media


@pytest.mark.parametrize(
    ("transcripts", "media"),
    [
        (["Adam/a.cha"], ["Eve/a.mp3"]),
        (["1/2/a.cha"], ["2/1/a.mp3"]),
        (["1/1/a.cha"], ["1/2/a.mp3"]),
        (["Lee/a.cha", "Lee/b.cha"], ["Lee/a.mp3", "Lee/Interviews/b.mp3"]),
        (["a.cha"], ["Brown/a.mp3", "Bates/a.mp3"]),
        (["Adam/a.cha", "Eve/a.cha"], ["a.mp3"]),
    ],
)
def test_a_doubtful_match_stops_the_run_and_shows_the_tree(transcripts, media):
    with pytest.raises(UserError, match=r"(?s)no media file.*media/Eng-NA/Brown/Adam/020304\.mp3"):
        matched(transcripts, media)


def test_a_transcript_that_needs_no_media_is_given_none_and_so_keeps_its_key():
    write_chat(Path("cha/a.cha"), ["*MOT: hello ."])
    assert matched([], ["Brown/a.mp3"]) == {}


def test_losing_over_a_tenth_must_be_accepted():
    transcripts = [f"{number}.cha" for number in range(10)]
    write_chat(Path("cha/unaligned.cha"), ["*MOT: hello ."])
    write_chat(Path("cha/declared.cha"), ALIGNED, "declared, audio, missing")
    assert len(matched(transcripts, [f"{number}.mp3" for number in range(9)])) == 9
    Path("media/0.mp3").unlink()
    with pytest.raises(UserError, match=r"(?s)2 of 10 aligned.*`missing_media: 0\.2`"):
        matched([], [])
    assert len(matched([], [], missing_media=0.2)) == 8
    assert len(matched([], [], exclude=("0.cha", "9.cha"))) == 8


@pytest.mark.parametrize(
    ("line", "his", "ours"),
    [
        ("*MOT: hello . •100_900•", (100, 900), (100, 900)),
        ("*CHI: hello . •100_900•", None, None),
        ("*SIS: hello . •100_900•", (100, 900), None),
        ("*MOT: xxx . •100_900•", None, (100, 900)),
        ("*MOT: 0 [=! laughs] . •100_900•", (100, 900), None),
        ("*MOT: one and\n\ttwo . •100_900•", None, (100, 900)),
        ("*MOT: one •100_300• two . •300_900•", (100, 300), (100, 900)),
        ("*MOT: hello . •100_40000•", (100, 40_000), None),
    ],
)
def test_each_difference_between_the_rules(line, his, ours):
    Path("a.cha").write_text(chat_text([line], people="MOT Mother, SIS Sister, CHI Target_Child"))
    for rule, span in (("kando", his), ("ours", ours)):
        (found,) = read_chat(Path("a.cha"), Trimming(rule=rule))
        assert (None if found.reason else (found.start_ms, found.end_ms)) == span


def test_his_rule_keeps_nobody_where_there_is_no_child():
    Path("a.cha").write_text(chat_text(ALIGNED, people="MOT Mother"))
    (found,) = read_chat(Path("a.cha"), Trimming(rule="kando"))
    assert found.reason == "no child in the transcript"


def test_a_setting_that_his_rule_would_ignore_is_refused():
    corpus = {"kind": "chat", "trimming": {"rule": "kando", "max_seconds": 20}}
    with pytest.raises(UserError, match="kando chooses the speakers and lengths itself"):
        load_config({"corpora": {"childes": corpus}, "apc": {}})

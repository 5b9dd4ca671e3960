import csv
import io

import numpy as np
import pytest
from commands import speechsyntax
from sounds import chat_text, write_chat

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Trimming
from speechsyntax.corpora.chat_transcripts import read_chat


def read(tmp_path, text, **trimming):
    (tmp_path / "take.cha").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_chat(tmp_path / "take.cha", Trimming(**trimming))


def kept(segments):
    return [(s.start_ms, s.end_ms) for s in segments if not s.reason]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("*MOT: hello . •100_900•", ""),
        ("*MOT: hello . •100_900-•", ""),
        ('*MOT: hello . •%snd:"take_1"_100_900•', ""),
        ("*MOT: one •100_300• and\n\ttwo . •300_900•", ""),
        ("*MOT: xxx . •100_900•", ""),
        ("*MOT: &-um . •100_900•", ""),
        ("*MOT: it 0is red . •100_900•", ""),
        ("*MOT: cat . •100_900•\n%mor:\tn|cat n|extra n|words .", ""),
        ("*MOT: cat . •100_900•\n%wor:\tcat •200_5000• .\n@Comment:\tmid-file", ""),
        ("*CHI: hello . •100_900•", "role not kept"),
        ("*WHO: hello . •100_900•", "role not kept"),
        ("*MOT: hello .", "no bullet"),
        ("*MOT: 0 [=! waves] . •100_900•", "no speech"),
        ("*MOT: www . [+ exc] •100_900•", "no speech"),
        ("*MOT: &=coughs (1.5) . •100_900•", "no speech"),
        ("*MOT: hello . •900_100•", "empty or backward span"),
        ("*MOT: hello . •100_199•", "too short"),
        ("*MOT: hello . •100_30101•", "too long"),
    ],
)
def test_each_kind_of_line(tmp_path, line, reason):
    (segment,) = read(tmp_path, chat_text([line]))
    assert segment.reason == reason
    assert kept([segment]) == ([] if reason else [(100, 900)])


def test_a_span_is_kept_once_even_if_a_child_has_it_first(tmp_path):
    lines = ["*CHI: a . •0_900•", "*MOT: b . •0_900•", "*FAT: c . •0_900•"]
    assert [s.reason for s in read(tmp_path, chat_text(lines))] == [
        "role not kept",
        "",
        "repeated span",
    ]


def test_media_marked_missing(tmp_path):
    (segment,) = read(tmp_path, chat_text(["*MOT: a . •0_900•"], "take, audio, missing"))
    assert segment.reason == "media marked missing or unlinked"


def test_roles_are_a_setting_in_any_letter_case(tmp_path):
    text = chat_text(
        ["*ANN: a . •0_900•", "*MOT: b . •900_1800•"], people="ANN Ann Participant, MOT Mother"
    )
    assert kept(read(tmp_path, text)) == [(900, 1800)]
    assert kept(read(tmp_path, text, roles=("participant",))) == [(0, 900)]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_as_other_systems_save_it(tmp_path, ending):
    text = "\ufeff" + chat_text(["*MOT: thé . •5_905•"]).replace("\n", ending)
    assert kept(read(tmp_path, text)) == [(5, 905)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Log in</html>", "login page"),
        (b"just some notes", "not a CHAT transcript"),
        (chat_text(["*MOT: thé ."]).encode("latin-1"), "not UTF-8"),
    ],
)
def test_broken_transcripts(tmp_path, content, cause):
    with pytest.raises(BrokenFileError, match=f"take.cha.*{cause}"):
        read(tmp_path, content)


@pytest.mark.parametrize("seed", range(5))
def test_overlap_matches_comparing_every_pair(tmp_path, seed):
    random = np.random.default_rng(seed)
    turns = [
        (random.choice(["MOT", "CHI"]), start, start + 100 * random.integers(1, 20))
        for start in 100 * random.permutation(400)[:60]
    ]
    text = chat_text([f"*{who}: word . •{start}_{end}•" for who, start, end in turns])
    children = [(start, end) for who, start, end in turns if who == "CHI"]
    alone = [
        (start, end)
        for who, start, end in turns
        if who == "MOT" and not any(a < end and start < b for a, b in children)
    ]
    assert kept(read(tmp_path, text, keep_child_overlap=False)) == alone
    assert kept(s for s in read(tmp_path, text) if not s.overlaps_child) == alone


def test_segments_command(tmp_path):
    write_chat(tmp_path / "=sum" / "a b.cha", ["*MOT: a . •0_900•", "*CHI: b . •900_1400•"])
    ran = speechsyntax("segments", tmp_path)
    assert ran.stdout == "recording,start_ms,end_ms,speaker,role\n'=sum/a b.cha,0,900,MOT,Mother\n"
    assert "dropped, role not kept (Target_Child): 1 utterances, 0.5 s" in ran.stderr

    for name in ("x.cha", "y.cha"):
        (tmp_path / name).touch()
    ran = speechsyntax("segments", tmp_path)
    assert ran.returncode == 1
    assert "x.cha: is empty" in ran.stderr and "y.cha: is empty" in ran.stderr


def test_reference_cases(reference_data):
    cases = reference_data / "chat" / "cases"
    for name, expected in list(csv.reader(io.StringIO((cases / "expected.csv").read_text())))[1:]:
        try:
            found = " ".join(f"{a}_{b}" for a, b in kept(read_chat(cases / name, Trimming())))
        except BrokenFileError:
            found = "error"
        assert found == expected, name


def test_talkbank_examples(reference_data):
    everyone = Trimming(roles=("Mother", "Target_Child"))
    found = {
        p.stem: kept(read_chat(p, everyone))
        for p in (reference_data / "chat/talkbank").glob("*.cha")
    }
    assert found == {
        "ca-tcu-bullet": [(2041689, 2043652)],
        "dependent-tier-multiple-media": [(2041689, 2043652)],
        "english-child-speech": [(0, 3042), (3117, 4092), (4092, 4533)],
        "snd-multiple": [(0, 9565)],
    }


def test_the_role_is_the_last_word_after_a_name_of_several(tmp_path):
    lines = ["*MOT: look here . •0_1000•", "*CHI: no . •900_1500•"]
    people = "MOT Ann Lee Mother, CHI Bo van Lee Target_Child"
    (tmp_path / "a.cha").write_text(chat_text(lines, people=people), encoding="utf-8")
    mother, child = read_chat(tmp_path / "a.cha", Trimming())
    assert (mother.role, mother.reason, mother.overlaps_child) == ("Mother", "", True)
    assert (child.role, child.reason) == ("Target_Child", "role not kept")

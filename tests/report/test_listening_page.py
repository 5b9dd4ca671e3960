"""In a browser: no answer is lost, or given to another person."""

import csv

import numpy as np
import pytest

from speechsyntax.report.listening_page import playable, write_clips

CLIPS = 6


@pytest.fixture
def open_page(browser, tmp_path):
    """Each call opens another tab of one browser."""
    tone = playable(0.1 * np.sin(np.arange(8000) * 0.2))
    clips = [{"name": f"c{n}", "words": ["rag", "water"], "audio": tone} for n in range(CLIPS)]
    write_clips(clips, "synthetic speech", tmp_path / "listen.html")
    context, faults = browser.new_context(), []

    def opened(person, typed="", is_known=False):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((tmp_path / "listen.html").as_uri())
        page.fill("#person", person)
        page.press("#person", "Enter")
        if is_known:
            page.click("#mine")
        page.keyboard.type(typed)
        return page

    yield opened
    context.close()
    assert not faults


def clip_of(page):
    return int(page.inner_text("#place").split()[1])


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    with download.value.path().open(encoding="utf-8-sig") as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_it_shows_whose_the_answers_are_and_a_second_person_keeps_their_own(open_page):
    page = open_page("AB", "r\n")
    assert page.inner_text("#listener") == "ab"
    page.click("#change")
    page.keyboard.type("cd\nw\n")
    assert saved(page) == [("cd", "c0", "water")]
    assert saved(open_page("ab", is_known=True)) == [("ab", "c0", "rag")]


def test_the_same_initials_join_nobodys_answers_unasked(open_page):
    open_page("ab", "r\nr\n")
    page = open_page("ab")
    assert "“ab” has answered 2" in page.inner_text("#taken") and not page.is_visible("#heard")
    page.keyboard.type("\nab2\nw\n")
    assert saved(page) == [("ab2", "c0", "water")]


def test_a_page_that_was_left_asks_who_is_there(open_page):
    page = open_page("ab")
    page.clock.install()
    page.keyboard.type("r\nw")
    page.clock.fast_forward("11:00")
    assert "“ab” has answered 2" in page.inner_text("#taken") and not page.is_visible("#heard")


def test_a_skipped_clip_comes_last_and_no_answered_one_comes_again(open_page):
    page = open_page("ab", "r\n")
    press(page, "ArrowDown")
    page.keyboard.type("r\nr\n")
    page, visited = open_page("ab", is_known=True), []
    for _ in range(3):
        visited.append(clip_of(page))
        page.keyboard.type("w\n")
    assert visited == [5, 6, 2] and "That is all" in page.inner_text("#message")
    assert [row[2][0] for row in saved(page)] == list("rwrrww")


@pytest.mark.parametrize("leave", ["save", "ArrowDown", "ArrowUp", "back"])
def test_a_correction_is_kept_however_the_clip_is_left(open_page, leave):
    page = open_page("ab", "r\nr\n")
    press(page, "ArrowUp")
    page.keyboard.type("w")
    if leave != "save":
        page.click("#back") if leave == "back" else press(page, leave)
    assert saved(page) == [("ab", "c0", "rag"), ("ab", "c1", "water")]


def test_an_unknown_word_is_not_saved_over_and_an_emptied_answer_is_gone(open_page):
    page = open_page("ab", "r\nr\n")
    press(page, "ArrowUp")
    page.keyboard.type("zebra")
    page.click("#save")
    assert "none of the words" in page.inner_text("#message")
    page.fill("#heard", "")
    assert saved(page) == [("ab", "c0", "rag")]


def test_an_older_tab_saves_the_newer_answers(open_page):
    older = open_page("ab", "r\n")
    press(older, "ArrowUp")
    newer = open_page("ab", "r\n", is_known=True)
    press(newer, "ArrowUp", "ArrowUp")
    newer.keyboard.type("w\n")
    assert saved(older) == [("ab", "c0", "water"), ("ab", "c1", "rag")]


def test_answers_are_saved_by_a_browser_that_keeps_nothing(open_page):
    page = open_page("ab")
    page.evaluate("Storage.prototype.setItem = () => { throw new Error() }; null")
    page.keyboard.type("r\nw\n")
    assert "cannot keep your place" in page.inner_text("#message") and len(saved(page)) == 2


@pytest.mark.parametrize(("width", "height"), [(390, 720), (1366, 650)])
def test_the_message_and_the_controls_are_in_the_window(open_page, width, height):
    page = open_page("ab")
    page.set_viewport_size({"width": width, "height": height})
    page.keyboard.type("zebra\n")
    assert "none of the words" in page.inner_text("#message")
    for name in ("listener", "message", "heard", "save"):
        box = page.locator(f"#{name}").bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= height


def test_enter_or_play_plays_an_answered_clip_again_and_says_so(open_page):
    page = open_page("ab", "r\n")
    press(page, "ArrowUp")
    for again in (lambda: press(page, "Enter"), lambda: page.click("#play")):
        page.wait_for_function("() => element('player').ended && !element('sound').textContent")
        again()
        page.wait_for_function("() => element('sound').textContent.includes('Playing')")
        assert clip_of(page) == 1

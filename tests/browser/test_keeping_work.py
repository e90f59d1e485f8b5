"""Links, undo, saved work and progress; and bad input, which loses none of them."""

import json
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = json.loads((FIXTURES / "browser-v1.json").read_text())


def share(student):
    student.press("share")
    link = student.page.input_value("#link")
    student.page.keyboard.press("Escape")
    return link


def test_a_link_restores_the_exact_state_and_step(new_student):
    author = new_student().open("right-angle")
    author.drag("point-0", 13, -47)
    author.drag("lift", 0, -21)
    author.go("normal")
    reader = new_student()
    reader.visit(share(author))
    assert reader.readouts() == author.readouts()
    assert "Normal" in reader.text("[data-step] h2")


def test_undo_redo_reset_and_reload(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.press("reset")
    assert student.column("y") == [2, 1, 6]
    student.press("undo")
    assert student.column("y") == [3, 1, 6]
    student.press("undo")
    student.press("redo")
    student.go("still")
    assert student.column("y") == [2, 1, 6], "a task has a state of its own"
    student.page.goto(student.base_url)
    student.open("right-angle")
    assert "keep the fit" in student.text("[data-step] h2")
    student.go("play")
    assert student.column("y") == [3, 1, 6]
    student.press("undo")
    assert student.column("y") == [2, 1, 6]


def test_a_link_wins_over_saved_work_but_can_be_undone(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    link = share(student)
    student.keys("point-1", "Shift+ArrowUp")
    student.page.goto("about:blank")
    student.visit(link)
    assert student.column("y") == [3, 1, 6]
    student.reload()
    student.press("undo")
    assert student.column("y") == [3, 2, 6]


def test_a_damaged_link_says_so_and_leaves_the_work(student):
    student.open("r-squared").keys("point-0", "ArrowUp")
    foreign = share(student).split("#")[1]
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    page, fragment = share(student).split("#")
    flipped = fragment[:60] + ("A" if fragment[60] != "A" else "B") + fragment[61:]
    for damaged in (fragment[:-30], flipped, "work=%ff%00", "nonsense", foreign):
        for start in ("about:blank", page):
            student.page.goto(start)
            student.visit(f"{page}#{damaged}")
            student.page.wait_for_selector("#message:has-text('link could not be opened')")
            assert student.column("y") == [3, 1, 6]


def test_typed_values(student):
    student.open("right-angle").press("data")
    cell = "input[data-readout=y-0]"
    for typed, words in [("two", "not a number"), ("1e300", "must stay between"), ("<b>", "“<b>”")]:
        student.type_into(cell, typed)
        assert words in student.text("#message")
        assert student.page.input_value(cell) == "2"
    student.type_into(cell, "−2/3")
    assert student.column("y") == [-2 / 3, 1, 6]
    assert not student.page.is_visible("#message")
    student.press("code")
    assert "c(-0.6666666666666666, 1, 6)" in student.text("[data-code=r]")


def test_progress_is_kept_and_being_shown_is_not_solving(student):
    student.open("right-angle", "upright").click("[data-choice='0']")
    assert student.text(".explanation").startswith("Not quite.")
    student.press("show")
    assert student.solved()
    student.go("still")
    student.keys("lift", "Shift+ArrowUp", 3)
    student.reload()
    student.go("upright")
    assert student.text(".explanation").startswith("Not quite.")
    student.page.goto(student.base_url)
    student.page.wait_for_selector("[data-cover=right-angle] path", state="attached")
    assert student.text("[data-solved-in=right-angle]") == "1"


def test_what_the_first_release_stored_still_opens(student):
    student.page.goto(student.base_url)
    student.page.evaluate(
        "all => { for (const key in all) localStorage[key] = JSON.stringify(all[key]) }",
        STORED["localStorage"],
    )
    student.open("right-angle")
    assert student.column("y") == [0, 5, 4]
    assert student.solved()
    assert student.text(".explanation").startswith("Yes.")
    student.press("undo")
    assert student.column("y") == [2, 1, 6]
    student.visit(f"{student.base_url}/{STORED['link']}")
    assert student.column("y") == [4, -1.5, 0.25]


@pytest.mark.parametrize(
    "record", ["{", '{"version": 99}', '{"version": 1, "work": {"version": 7}}']
)
def test_saved_work_that_cannot_be_read_is_set_aside(student, record):
    student.page.goto(student.base_url)
    student.page.evaluate("r => localStorage['regression-geometry:work:right-angle'] = r", record)
    student.open("right-angle").keys("point-0", "ArrowUp")
    assert (
        student.page.evaluate("localStorage['regression-geometry:unread:work:right-angle']")
        == record
    )


def test_a_lesson_works_where_storage_is_denied(student):
    student.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })"
    )
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.reload()
    assert student.column("y") == [3, 1, 6]


def test_undo_takes_back_a_change_that_is_still_on_its_way(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.press("data")
    student.page.fill("input[data-readout=y-1]", "7")
    student.page.evaluate(
        "document.activeElement.blur(); document.querySelector('[data-action=undo]').click()"
    )
    student.settle()
    assert student.column("y") == [3, 1, 6]
    student.reload()
    student.press("redo")
    assert student.column("y") == [3, 7, 6]


def test_undo_and_next_wait_for_the_end_of_a_drag(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.hold("point-1", 0, -48)
    student.page.keyboard.press("Control+z")
    student.page.evaluate("document.querySelector('[data-action=next]').click()")
    student.let_go()
    assert student.column("y") == [3, 2, 6]
    assert "two pictures" in student.text("[data-step] h2")


def test_an_idle_tab_keeps_another_tabs_work_one_undo_away(student):
    idle = student.open("right-angle").page
    student.page = student.context.new_page()
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.page.close()
    student.page = idle
    student.press("next")
    student.press("undo")
    assert student.column("y") == [3, 1, 6]


def test_back_does_not_bring_back_older_work(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.page.goto(student.base_url)
    student.open("right-angle").keys("point-1", "Shift+ArrowUp")
    student.page.go_back()
    student.page.go_back()
    student.wait_for_engine()
    assert student.column("y") == [3, 2, 6]

"""A class from start to finish: an instructor and three students, on a server of their own."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.classroom import eventually, printed_key
from support.servers import panel_serve
from support.student import PHONE

expect.set_options(timeout=60_000)


@pytest.fixture
def school():
    with panel_serve("--prefix", "/course") as server:
        server.url += "/course"
        yield server
        assert "Traceback" not in server.log


def status(person, words):
    expect(person.page.locator("#class-status")).to_contain_text(words)


def sees(person, values):
    eventually(lambda: person.readouts() == values)


def barriers(page):
    found = Axe().run(page).response["violations"]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in found]


def choose(student, choice):
    student.click(f"[data-choice='{choice}']")


def test_a_class_joins_follows_votes_solves_and_survives_a_restart(school, new_student):
    key = printed_key(school)
    teacher = new_student({"viewport": {"width": 1280, "height": 720}}, school.url)
    teacher.open("right-angle")
    ada, ben, cy = new_student(url=school.url), *(new_student(PHONE, school.url) for _ in "12")

    # Opening.
    teacher.press("class")
    teacher.type_into("#key-form input", "not the key")
    expect(teacher.page.locator("#key-problem")).to_contain_text("not this server's")
    assert "403" in teacher.problems.pop()
    teacher.type_into("#key-form input", key.lower())
    expect(teacher.page.locator("#invitation-unreachable")).to_contain_text("--lan")
    expect(teacher.page.locator("#invitation")).to_be_visible()
    assert barriers(teacher.page) == []
    code = teacher.text("#invitation [data-room-code]")
    scanned = teacher.page.locator("#invitation-address").get_attribute("href")
    teacher.click("#invitation button")

    # Joining, by the short address and by the QR code's link.
    ada.page.goto(f"{school.url}/join")
    ada.page.locator("#room-code").fill("AEIOU")
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator("#join-problem")).to_contain_text("No room with the code AEIOU")
    assert barriers(ada.page) == []
    ada.page.locator("#room-code").fill(code.lower())
    ada.page.keyboard.press("Enter")
    ada.wait_for_engine()
    ben.visit(scanned)
    status(teacher, "2 here")
    untouched = ada.readouts()
    ada.drag("point-0", 0, -60)
    own = ada.readouts()
    assert own != untouched

    # Following a drag that has not been let go, with a late joiner.
    teacher.press("follow-me")
    teacher.hold("point-1", 0, 70)
    shown = teacher.readouts()
    assert shown not in (own, untouched)
    cy.visit(scanned)
    for student in (ada, ben, cy):
        sees(student, shown)
    teacher.let_go()
    teacher.click("[data-camera]:nth-child(2)")
    expect(ada.page.locator("[data-camera]:nth-child(2)")).to_have_attribute("aria-pressed", "true")
    ada.drag("point-2", 0, 50)
    ada.page.keyboard.press("Control+z")
    sees(ada, teacher.readouts())

    # Their own work comes back, with its history.
    teacher.press("follow-me")
    sees(ada, own)
    expect(ada.page.locator("[data-camera=home]")).to_have_attribute("aria-pressed", "true")
    ada.press("undo")
    assert ada.readouts() == untouched
    ada.reload()
    ada.press("redo")
    assert ada.readouts() == own

    # Voting gives nothing away.
    teacher.press("present")
    teacher.go("upright")
    teacher.press("send-here")
    for student, choice in ((ada, 1), (ada, 0), (ben, 0), (cy, 1)):
        expect(student.page.locator("article[data-step=upright]")).to_be_visible()
        if student is not ada:
            expect(student.page.locator("[data-step=upright] .task")).to_be_hidden()
        choose(student, choice)
        assert student.page.locator(":is(.explanation, .help) >> visible=true").count() == 0
    status(teacher, "3 here · 3 voted · 0 solved")
    with teacher.context.expect_page() as opened:
        teacher.click("#class-dashboard")
    dashboard = opened.value
    dashboard.on("pageerror", lambda error: teacher.problems.append(error.stack))
    card = dashboard.locator("[data-question=upright]")
    choices = teacher.page.locator("[data-step=upright] [data-choice]").count()
    votes = ["2", "1"] + ["0"] * (choices - 2)
    expect(card.locator("[data-count=votes]")).to_have_text(votes)
    assert card.locator("[data-right]").count() == 0

    # A reconnect does not vote twice, and nor does joining again.
    ada.reload()
    status(ada, "explore")
    expect(ada.page.locator("[data-step=upright] [aria-pressed=true]")).to_have_attribute(
        "data-choice", "0"
    )
    ben.visit(scanned)
    status(ben, "explore")

    # Revealing, with present mode's key. A vote after it is too late.
    teacher.page.keyboard.press("a")
    for student in (ada, ben, cy):
        expect(student.page.locator("[data-step=upright] [data-right=true]")).to_be_visible()
    expect(card.locator("[data-right]")).to_have_count(1)
    choose(cy, 0)

    # The task: being shown is not solving. The intercept and slope of "Show me" are 2 and 1.
    ben.press("show")
    ada.press("show")
    ada.keys("own", "ArrowUp")
    ada.keys("own", "ArrowDown")
    status(teacher, "3 here · 3 voted · 1 solved")
    expect(card.locator("[data-count=solved]")).to_have_text("1")
    expect(card.locator("[data-count=votes]")).to_have_text(votes)
    expect(dashboard.locator(".class-legend")).to_contain_text("3 placed by hand")
    left, right = teacher.page.evaluate("JSON.parse(opening.textContent).views.data.box")[:2]
    drawn = "Bokeh.documents[0].get_model_by_name('class-lines').data"
    ends = zip(*dashboard.evaluate(f"[{drawn}.y0, {drawn}.y1]"), strict=True)
    assert pytest.approx((2 + left, 2 + right)) in list(ends)
    assert barriers(dashboard) == []
    for page in (teacher.page, dashboard):
        assert key not in page.content() + page.url + page.evaluate("JSON.stringify(localStorage)")
        assert page.evaluate("document.cookie") == ""

    # A restart: the same code, the same votes.
    solved = ada.readouts()
    school.kill()
    status(teacher, "connecting")
    school.start()
    status(teacher, "3 here · 3 voted · 1 solved")
    assert teacher.text("[data-room-code]") == code
    expect(dashboard.locator("#offline")).to_be_hidden()
    expect(card.locator("[data-count=votes]")).to_have_text(votes)
    assert ada.readouts() == solved

    # To another lesson, and the end.
    teacher.press("follow-me")
    teacher.open("r-squared")
    for student in (ada, ben, cy):
        student.page.wait_for_selector("html[data-lesson=r-squared][data-following]")
    teacher.drag("point-0", 0, -40)
    sees(cy, teacher.readouts())
    teacher.press("class")
    teacher.press("close-room")
    expect(ada.page.locator("#message")).to_contain_text("closed the room")
    assert ada.readouts() != teacher.readouts()
    ada.open("right-angle")
    assert ada.readouts() == solved
    ada.go("play")
    assert ada.readouts() == own
    for person in (teacher, ada, ben, cy):
        person.problems[:] = [line for line in person.problems if "WebSocket" not in line]

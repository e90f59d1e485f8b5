"""The sandbox in a browser: the demonstration, and the ways that a table comes and goes."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from support.exported import exported_url  # noqa: F401
from support.sandbox import open_file
from support.servers import ROOT, panel_serve
from support.student import PHONE

FIXTURES = Path(__file__).parents[1] / "fixtures"
SMALL = b"dose;effect\n1;2,5\n2;4,5\n3;6,5\n"
POINTS = np.random.default_rng(0).normal(size=(12_000, 2))
LARGE = "\n".join(["a,b", *(f"{x},{y}" for x, y in POINTS)]).encode()
CLOUD = """() => {
  const figure = Bokeh.documents[0].get_model_by_name("figure-data");
  const { x, y } = figure.renderers.find(({ name }) => name === "cloud").data_source.data;
  const { frame, el } = Bokeh.index.find_one(figure);
  const { left, top } = el.getBoundingClientRect();
  const [across, up] = [frame.x_scale, frame.y_scale];
  return [...x].map((x, i) => [x, y[i], left + across.compute(x), top + up.compute(y[i])]);
}"""
GIVE = """([kind, text]) => {
  const data = new DataTransfer();
  if (kind === "drop") data.items.add(new File([text], "dropped.csv"));
  else data.setData("text/plain", text);
  const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
  dispatchEvent(new Kind(kind, { dataTransfer: data, clipboardData: data }));
}"""


def downloaded(student, action):
    with student.page.expect_download() as download:
        student.press(action)
    return Path(download.value.path()).read_bytes()


def shared_link(student, saying):
    student.press("share")
    student.page.wait_for_selector(saying)
    return student.page.input_value("#link")


@pytest.mark.parametrize(
    "exported",
    [False, pytest.param(True, marks=pytest.mark.xdist_group("export"))],
    ids=["served", "exported"],
)
def test_lifting_y_on_penguins_grows_every_residual_and_moves_no_coefficient(
    new_student, request, exported
):
    url = request.getfixturevalue("exported_url") if exported else None
    student = new_student(url=url, exported=exported).open("sandbox")
    open_file(student, "my penguins.csv", (ROOT / "assets/data/penguins.csv").read_bytes())
    assert student.text("#table-bar b") == "my penguins.csv"
    for control, column in (("response", "body_mass_g"), ("predictor", "flipper_length_mm")):
        student.page.select_option(f"[data-control={control}] select", label=column)
        student.settle()
    before, start = student.readouts(), np.array(student.page.evaluate(CLOUD))
    # From R's lm(body_mass_g ~ flipper_length_mm, penguins).
    assert [before[k] for k in ("n", "intercept", "slope")] == pytest.approx(
        [342, -5780.831, 49.68557]
    )
    assert "2 dropped" in student.text("#table-bar .summary")

    student.hold("lift", 0, -50)
    during, end = student.readouts(), np.array(student.page.evaluate(CLOUD))
    growth = np.sqrt(during["rss"] / before["rss"])
    line = before["intercept"] + before["slope"] * start[:, 0]
    assert growth > 1.2
    assert len(end) >= 340
    assert end[:, 1] - line == pytest.approx(growth * (start[:, 1] - line))
    student.let_go()
    for name in ("intercept", "slope"):
        assert (during[name], student.readouts()[name]) == pytest.approx(
            [before[name]] * 2, rel=1e-11
        )
    student.press("undo")
    assert student.readouts()["rss"] == before["rss"]
    assert ("never leaves" in student.page.text_content("#table-privacy")) == exported
    open_file(student, "mine.xlsx", workbook())
    assert student.readouts()["slope"] == pytest.approx(3)


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (("x", "y"), (1, 3), (2, 6), (3, 9)):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_mouse_grabs_any_point_of_the_cloud(student):
    student.open("sandbox")
    before = np.array(student.page.evaluate(CLOUD))
    _, weight, left, top = before[before[:, 1].argmax()]
    student.page.mouse.move(left, top)
    student.page.mouse.down()
    student.page.mouse.move(left, top + 100, steps=3)
    student.page.wait_for_selector("[data-held]")
    student.settle()
    name = f"point-{student.readouts()['picked'] - 1}"
    assert student.centre(name) == pytest.approx((left, top + 100), abs=1)
    student.let_go()
    assert student.readouts()[name.replace("point", "y")] < weight - 400


def test_a_small_table_travels_in_the_link_and_its_names_stay_text(new_student):
    author, reader = new_student().open("sandbox"), new_student(PHONE)
    open_file(author, "<b>.csv", SMALL.replace(b"dose", b"<img src=x onerror=alert(1)> $$x$$"))
    assert [author.readouts()[k] for k in ("n", "slope", "x-0", "y-0")] == [3, 2, 1, 2.5]
    author.drag("point-0", 0, -60)
    reader.visit(shared_link(author, "#table-in-link"))
    assert reader.readouts()["rss"] == author.readouts()["rss"] > 0
    assert "<img src=x" in reader.page.text_content("[data-control=predictor] select")
    assert reader.page.locator("main img[src=x]").count() == 0


def test_a_large_table_outlives_the_server_and_travels_as_a_file(new_student):
    with panel_serve() as server:
        author, reader = (new_student(url=server.url).open("sandbox") for _ in range(2))
        open_file(author, "large.csv", LARGE)
        assert author.readouts()["slope"] == pytest.approx(np.polyfit(*POINTS.T, 1)[0])
        assert "the fit uses all" in author.text("[data-view=data] .caption")
        author.drag("lift", 0, -30)
        rss, link = author.readouts()["rss"], shared_link(author, "#table-not-in-link")
        saved = downloaded(author, "save-work")

        reader.drag("lift", 0, -30)
        own = reader.readouts()["rss"]
        reader.page.goto(link)
        reader.page.wait_for_selector("#message:has-text('“large.csv”, is not in this browser')")
        assert reader.readouts()["rss"] == own
        open_file(reader, "large.sandbox.json", saved)
        assert reader.readouts()["rss"] == rss
        reader.page.close()

        server.kill()
        author.page.wait_for_selector("html[data-engine=none]")
        server.start()
        author.wait_for_engine()
        author.press("undo")
        assert author.readouts()["rss"] < rss
        author.press("redo")
        author.reload()
        assert author.readouts()["rss"] == rss
        author.page.close()
        assert "Traceback" not in server.log
    author.problems[:] = [p for p in author.problems if "WebSocket connection" not in p]


def test_the_first_formats_of_file_and_link_still_open(student):
    # (1, 3), (2, 6), (3, 8), (4, 9) give 1.5 + 2x and a residual of length 1, lifted by 1.
    def fit():
        return [student.readouts()[name] for name in ("n", "intercept", "slope", "rss")]

    fragment = (FIXTURES / "sandbox-link-v1.txt").read_text().strip()
    student.visit(f"{student.base_url}/app?lesson=sandbox{fragment}")
    assert fit() == pytest.approx([4, 1.5, 2, 4])
    student.press("reset")
    saved = (FIXTURES / "v1.sandbox.json").read_bytes()
    for data, words in (
        (saved[:-30], "damaged"),
        (saved.replace(b'"version": 1', b'"version": 2', 1), "newer release"),
        (b"0" * 25_000_001, "limit of 25 MB"),
    ):
        open_file(student, "work.json", data)
        assert words in student.text("#message")
        assert student.readouts()["n"] == 342
    open_file(student, "work.json", saved)
    assert fit() == pytest.approx([4, 1.5, 2, 4])


def test_pasting_questions_and_downloads_work_with_storage_denied(student):
    student.page.add_init_script(
        """for (const name of ["indexedDB", "localStorage"]) Object.defineProperty(window, name, {
            get() { throw new DOMException("denied", "SecurityError"); } })"""
    )
    student.open("sandbox").press("table")
    student.page.fill("#table-text", "day,t,y\n01/02/2024,2,1\n01/03/2024,4,2\n01/04/2024,6,3\n")
    student.press("read-text")
    student.page.wait_for_selector("#message:has-text('will not store')")
    student.page.select_option("[data-control=predictor] select", label="day")
    student.page.wait_for_selector("#table-doubt button")
    assert student.readouts()["slope"] == 0.5
    student.click("#table-doubt button:has-text('month')")
    student.page.wait_for_selector("[data-readout=slope][data-value='1']")
    assert b'"2024-01-03",4,2' in downloaded(student, "download-table")
    student.click("[data-bundled=nile]")
    assert student.readouts()["n"] == 100
    student.press("undo")
    assert student.readouts()["slope"] == 1
    for event, name in (("drop", "dropped.csv"), ("paste", "Pasted table")):
        student.page.evaluate(GIVE, [event, SMALL.decode()])
        student.page.wait_for_selector(f"#table-bar:not([aria-busy]) b:has-text('{name}')")
        assert student.readouts()["slope"] == 2


def test_a_lesson_invites_the_students_own_table(student):
    student.open("sandbox")
    open_file(student, "mine.csv", SMALL)
    student.open("robust").page.get_by_role("link", name="Try this on my data").click()
    student.page.wait_for_selector("[data-readout=method]:has-text('Huber')")
    assert student.text("#table-bar b") == "mine.csv"
    assert student.page.is_visible("[data-step=estimator]")

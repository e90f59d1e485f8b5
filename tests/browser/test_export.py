"""The export, served by `python -m http.server` from a subfolder."""

import io

import openpyxl
import pytest

from support.driver import SLUGS, script
from support.exported import exported_folder, exported_site, exported_url, hosted  # noqa: F401
from support.page_driver import PointerDriver, work_in
from support.servers import ROOT
from support.sockets import ask, live

# One process makes the export, and keeps it for all of these.
pytestmark = pytest.mark.xdist_group("export")


@pytest.fixture
def student(new_student, exported_url):  # noqa: F811
    return new_student(url=exported_url, exported=True)


class Shown(PointerDriver):
    """Its readouts are those that the browser's engine put on the page."""

    @property
    def readouts(self):
        shown = self.student.readouts()
        return {name: shown.get(name, value) for name, value in super().readouts.items()}


def compare_with_server(page, link, slug):
    page._mirror()
    work = work_in(page.page.input_value("#link"))
    frame = ask(link, {"do": "open", "lesson": slug, "work": work})["whole"]
    shown, rounding = page.student.readouts(), getattr(script(slug), "ROUNDING", set())
    served = {name: r[2] for name, r in frame["readouts"].items() if r[0] == "number"}
    names = served.keys() & shown.keys() - rounding
    assert names
    for name in names:
        undefined = served[name] is None
        expected = None if undefined else pytest.approx(served[name], rel=1e-9, abs=1e-9)
        assert shown[name] == expected, (work["step"], name)
    script(slug).check_identities(page)


@pytest.mark.parametrize("slug", SLUGS)
def test_every_step_and_task_gives_the_servers_numbers(student, server, slug):
    student.open(slug)
    assert student.page.get_attribute("html", "data-engine") == "browser"
    page = Shown(student, slug, None)
    student.drag(page.free_handles()[0], 17, -23)
    with live(server) as link:
        for index, step in enumerate(page.lesson.steps):
            if index:
                student.press("next")
            compare_with_server(page, link, slug)
            if step.task:
                script(slug).ROUTES[step.key](page)
                assert student.solved(), step.key
                compare_with_server(page, link, slug)


def test_the_sandbox_reads_workbooks_and_old_encodings_and_uploads_nothing(student):
    book, workbook = openpyxl.Workbook(), io.BytesIO()
    for row in (("x", "y"), (0, 1), (1, 3), (2, 2), (3, 6)):
        book.active.append(row)
    book.save(workbook)
    text = "Größe;Länge\n0;1,5\n1;2\n2;2,5\n".encode("cp1252")
    student.open("sandbox")
    asked = set()
    student.context.on("request", lambda request: asked.add(request.url.rsplit("/", 1)[-1]))
    for name, contents, n, slope in (
        ("a.xlsx", workbook.getvalue(), 4, 1.4),
        ("b.csv", text, 3, 0.5),
    ):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": contents}
        student.page.locator("input[type=file]").set_input_files(file)
        student.page.wait_for_selector(f"[data-readout=n][data-value='{n}']", state="attached")
        assert student.readouts()["slope"] == pytest.approx(slope)
    assert "Länge" in student.text("[data-control=response]")
    assert asked <= {"icon.svg"}


def test_it_shows_its_picture_while_loading_and_outlasts_a_failed_download(student):
    page, held = student.page, []
    student.context.route("**/runtime/numpy-*", lambda route: held.append(route))
    page.goto(f"{student.base_url}/right-angle.html")
    page.wait_for_function("document.querySelector('#waiting progress').value > 0")
    for part in ("#waiting progress", "[data-handle=point-0]", "[data-handle=lift]"):
        page.locator(part).wait_for()
    assert page.get_attribute("html", "data-engine") == "none"
    student.context.route("**/runtime/numpy-*", lambda route: route.abort())
    held[0].abort()
    page.get_by_text("could not be downloaded").wait_for()
    student.context.unroute("**/runtime/numpy-*")
    student.wait_for_engine()
    student.keys("point-0", "Shift+ArrowUp")
    assert student.column("y") == [3, 1, 6]
    student.problems[:] = [
        p for p in student.problems if "ERR_FAILED" not in p and "fetch" not in p
    ]


def test_a_worker_that_dies_is_replaced_and_loses_nothing(student):
    student.open("right-angle").keys("point-0", "Shift+ArrowUp")
    student.page.workers[0].evaluate("() => { self.onmessage = () => { throw 'out of memory' } }")
    student.keys("point-1", "Shift+ArrowUp")
    student.wait_for_engine()
    assert student.column("y") == [3, 2, 6]
    student.problems[:] = [p for p in student.problems if p and "out of memory" not in p]


@pytest.mark.parametrize("name", ["index", "right-angle"])
def test_opened_from_disk_it_says_how_to_serve_it(student, name):
    student.page.goto((exported_folder() / f"{name}.html").as_uri())
    student.page.get_by_text("python -m http.server").wait_for()
    student.problems.clear()  # The browser complains of each module that it will not load.


def test_an_instructors_lesson_runs_and_loads_no_library_that_it_does_not_need(new_student):
    with hosted(exported_site("--lessons", ROOT / "docs/example")) as url:
        student, asked = new_student(url=url, exported=True), []
        student.context.on("request", lambda request: asked.append(request.url))
        student.open("origin")
        assert student.readouts()["slope"] == pytest.approx((4 + 2 * 3 + 3 * 4) / 14)
    assert any("numpy" in address for address in asked)
    assert not any("openpyxl" in address or "chardet" in address for address in asked)

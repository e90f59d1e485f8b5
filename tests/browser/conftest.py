import pytest
from playwright.sync_api import sync_playwright

from support import chromium
from support.student import LAPTOP, Student


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def new_student(browser, request):
    """Makes students; afterwards, none may have seen a console error or an outside request."""
    students = []

    def make(device=LAPTOP, url=None, **options):
        url = url or request.getfixturevalue("server").url
        students.append(Student(browser, url, device, **options))
        return students[-1]

    yield make
    for student in students:
        student.context.close()
    assert [problem for student in students for problem in student.problems] == []


@pytest.fixture
def student(new_student):
    return new_student()

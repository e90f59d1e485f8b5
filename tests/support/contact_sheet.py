"""Screenshots of every step, laid out on sheets to look at.

PYTHONPATH=tests python -m support.contact_sheet FOLDER [SLUG ...]
"""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from regression_geometry.lessons import catalogue
from support import chromium
from support.servers import panel_serve
from support.student import LAPTOP, PHONE, Student

# The device, then the columns and rows of a sheet, and the size of each screenshot on it.
SHEETS = {"laptop": (LAPTOP, 2, 3, (1000, 562)), "phone": (PHONE, 5, 2, (390, 780))}


def save_sheets(shots, stem, columns, rows, size):
    width, height = size[0] + 8, size[1] + 8
    for number, start in enumerate(range(0, len(shots), columns * rows), 1):
        group = shots[start : start + columns * rows]
        sheet = Image.new("RGB", (columns * width, -(-len(group) // columns) * height), "grey")
        for index, shot in enumerate(group):
            picture = Image.open(io.BytesIO(shot)).resize(size, Image.LANCZOS)
            sheet.paste(picture, (index % columns * width, index // columns * height))
        sheet.save(f"{stem}-sheet-{number}.png")
        print(f"{stem}-sheet-{number}.png")


def main(folder, *slugs):
    Path(folder).mkdir(parents=True, exist_ok=True)
    with panel_serve() as server, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for slug in slugs or catalogue.slugs():
            for name, (device, *layout) in SHEETS.items():
                student = Student(browser, server.url, device).open(slug)
                shots = []
                for index, step in enumerate(catalogue.lesson_class(slug).steps):
                    if index:
                        student.press("next")
                    shots.append(
                        student.page.screenshot(path=f"{folder}/{slug}-{name}-{step.key}.png")
                    )
                save_sheets(shots, f"{folder}/{slug}-{name}", *layout)
                print(*student.problems, sep="\n", end="")
                student.context.close()
        if "Traceback" in server.log:
            print(server.log)


if __name__ == "__main__":
    main(*sys.argv[1:])

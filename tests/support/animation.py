"""Records the README's animation from the real page.

PYTHONPATH=tests python -m support.animation docs/drag.gif
"""

import io
import sys

from PIL import Image
from playwright.sync_api import sync_playwright

from support import chromium
from support.servers import panel_serve
from support.student import Student

FRAME_MILLISECONDS = 70
# Each handle, and the corners of its way in pixels. All come back, so the picture loops.
WAYS = {
    "point-1": [(0, -150), (0, 25), (0, 0)],
    "lift": [(0, -75), (0, 60), (0, 0)],
    "slide": [(-110, 35), (-60, -30), (0, 0)],
}


def record(student):
    mouse = student.page.mouse
    for handle, corners in WAYS.items():
        x, y = student.centre(handle)
        mouse.move(x, y)
        mouse.down()
        for (x0, y0), (x1, y1) in zip([(0, 0), *corners], corners, strict=False):
            for tick in range(1, 11):
                part = (tick / 10) ** 2 * (3 - 2 * tick / 10)
                mouse.move(x + x0 + part * (x1 - x0), y + y0 + part * (y1 - y0))
                student.settle()
                shot = student.page.screenshot(
                    clip={"x": 349, "y": 50, "width": 1017, "height": 718}
                )
                yield Image.open(io.BytesIO(shot)).convert("RGB")
        student.let_go()


def main(path):
    with panel_serve() as server, sync_playwright() as playwright:
        frames = list(record(Student(chromium.launch(playwright), server.url).open("right-angle")))
    palette = frames[0].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)


if __name__ == "__main__":
    main(sys.argv[1])

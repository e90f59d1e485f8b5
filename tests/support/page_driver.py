"""A lesson's test routes, carried out on the real page: by pointer, or by keyboard alone."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

import numpy as np

from regression_geometry.lessons.engine.engine import Engine
from support.driver import Driver

_ARROWS = {"ArrowRight": (1, 0), "ArrowLeft": (-1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}


def work_in(link):
    text = parse_qs(urlsplit(link).fragment)["work"][0].split(".")[0]
    return json.loads(base64.urlsafe_b64decode(text + "=="))


class PointerDriver(Driver):
    """Acts on the page. Its own engine only mirrors the page's state, for routes to read."""

    def __init__(self, student, slug, step):
        super().__init__(slug, step)
        self.student, self.page = student, student.page

    def drag(self, name, *values):
        offset = np.subtract(values, self.handle(name).values) @ self._pixels_per_unit(name)
        self.student.drag(name, *offset.tolist())
        self._mirror()

    def set(self, name, value):
        control = self.page.locator(f"[data-control={name}]")
        kind = control.get_attribute("data-kind")
        if kind == "slider":
            self._slide(control, value)
        elif kind == "switch":
            self._tick(control.locator("input"), value)
        else:
            options = [option for option, _ in self.lesson.options(name)]
            if kind == "list":
                self._choose(control.locator("select"), options.index(value))
            for index, option in enumerate(options if kind != "list" else ()):
                if kind == "several" or option == value:
                    self._tick(
                        control.locator("input").nth(index), kind == "one" or option in value
                    )
                    self.student.settle()
        self._mirror()

    def press(self, name):
        self._push(self.page.locator(f"[data-control={name}] button"))
        self._mirror()

    def _pixels_per_unit(self, name):
        handle = self.page.locator(f"[data-handle='{name}']")
        return np.array(handle.evaluate("node => node.pixelsPerUnit"))

    def _mirror(self):
        self.student.settle()
        work = work_in(self.page.input_value("#link"))
        memory = self.lesson.memory
        self.engine = Engine(type(self.lesson), work)
        # Keep the scene's axes, as the page's engine does.
        self.lesson.memory.update(memory)
        self.engine.act({"do": "cancel"})

    def _push(self, target, **where):
        (target.tap if self.student.touch else target.click)(**where)

    def _tick(self, box, wanted):
        if box.is_checked() != wanted:
            self._push(box)

    def _choose(self, select, index):
        select.select_option(index=index)

    def _slide(self, control, value):
        slider, thumb = control.locator("[type=range]"), 16
        slider.scroll_into_view_if_needed()
        low, high = (float(slider.get_attribute(end)) for end in ("min", "max"))
        box = slider.bounding_box()
        across = thumb / 2 + (value - low) / (high - low) * (box["width"] - thumb)
        self._push(slider, position={"x": across, "y": box["height"] / 2})


class KeyboardDriver(PointerDriver):
    def drag(self, name, *values):
        for axis, wanted in enumerate(values):
            for _ in range(60):
                handle = self.handle(name)
                count = round((wanted - handle.values[axis]) / handle.steps[axis])
                if count == 0:
                    break
                key = self._key_for(name, axis, np.sign(count))
                self._tab_to(self.page.locator(f"[data-handle='{name}']"))
                for press in [f"Shift+{key}"] * (abs(count) // 10) + [key] * (abs(count) % 10):
                    self.page.keyboard.press(press)
                self._mirror()

    def _key_for(self, name, axis, sign):
        across = self._pixels_per_unit(name)
        level = np.abs(across[:, 0]) / np.hypot(*across.T)
        keys = list(_ARROWS)
        if len(across) == 2:
            keys = keys[:2] if axis == level.argmax() else keys[2:]
        return max(keys, key=lambda key: sign * across[axis] @ _ARROWS[key])

    def _tab_to(self, target):
        for _ in range(200):
            if target.evaluate("node => node === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def _push(self, target):
        if target.get_attribute("type") != "radio":
            self._tab_to(target)
            self.page.keyboard.press("Space")
            return
        self._tab_to(self.page.locator(f"[name={target.get_attribute('name')}]:checked"))
        for _ in range(4):
            if not target.is_checked():
                self.page.keyboard.press("ArrowDown")

    def _choose(self, select, index):
        self._tab_to(select)
        ahead = index - select.evaluate("node => node.selectedIndex")
        for _ in range(abs(ahead)):
            self.page.keyboard.press("ArrowDown" if ahead > 0 else "ArrowUp")

    def _slide(self, control, value):
        self._tab_to(control.locator("[type=text]"))
        self.page.keyboard.type(repr(value))
        self.page.keyboard.press("Enter")

"""A student at a lesson page: real mouse, touch and keys, and what the page shows in return."""

from urllib.parse import urlsplit

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 780},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}
_FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
_IDLE = "() => !document.querySelector('html[data-busy], [data-gliding]')"


class Student:
    """One browser profile. `problems` collects console errors and requests to other hosts."""

    def __init__(self, browser, base_url, device=LAPTOP, exported=False, **options):
        self.base_url, self.exported = base_url, exported
        self.context = browser.new_context(**{"reduced_motion": "reduce", **device, **options})
        self.context.set_default_timeout(60_000)
        self.page = self.context.new_page()
        self.touch = self.context.new_cdp_session(self.page) if device.get("has_touch") else None
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("console", self._note_error)
        self.context.on("request", self._note_outside_request)

    def _note_error(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def _note_outside_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", "localhost"):
            self.problems.append(f"outside request: {request.url}")

    def open(self, slug, step=None):
        self.visit(f"{self.base_url}/{f'{slug}.html' if self.exported else f'app?lesson={slug}'}")
        if step:
            self.go(step)
        return self

    def visit(self, url):
        self.page.goto(url)
        self.wait_for_engine()

    def reload(self):
        self.page.reload()
        self.wait_for_engine()

    def wait_for_engine(self):
        self.page.wait_for_selector("html[data-engine=server], html[data-engine=browser]")
        self.settle()

    def settle(self):
        """Wait until every action has been answered and painted, and the camera is still."""
        for _ in range(2):
            self.page.wait_for_function(_IDLE)
            self.page.evaluate(_FRAMES)

    def go(self, step):
        self.click(f"[data-go='{step}']")

    def click(self, selector):
        self.page.locator(f"{selector} >> visible=true").first.click()
        self.settle()

    def press(self, action):
        self.click(f"[data-action={action}]")

    def readouts(self):
        """Every readout's full value: None where it is undefined or not a number."""
        return self.page.evaluate(
            """() => Object.fromEntries([...document.querySelectorAll('[data-readout]')].map(
                ({dataset}) => [dataset.readout, dataset.value ? Number(dataset.value) : null]))"""
        )

    def column(self, name):
        values = self.readouts()
        rows = range(sum(key.removeprefix(f"{name}-").isdigit() for key in values))
        return [values[f"{name}-{row}"] for row in rows]

    def text(self, selector):
        return self.page.locator(f"{selector} >> visible=true").first.inner_text()

    def solved(self):
        return self.page.locator(".solved >> visible=true").count() == 1

    def centre(self, handle):
        node = f"document.querySelector('[data-handle={handle}]')"
        box = self.page.evaluate(f"() => {node}.getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def hold(self, handle, dx, dy, moves=6):
        """Drag by so many pixels and do not let go: by touch on a phone, else by mouse."""
        x, y = self.centre(handle)
        self._pointer("touchStart", x, y)
        for move in range(1, moves + 1):
            self._pointer("touchMove", x + dx * move / moves, y + dy * move / moves)
        self.page.evaluate(_FRAMES)
        self.settle()

    def let_go(self):
        self._pointer("touchEnd")
        self.settle()

    def drag(self, handle, dx, dy):
        self.hold(handle, dx, dy)
        self.let_go()

    def keys(self, handle, key, times=1):
        self.page.locator(f"[data-handle='{handle}']").focus()
        for _ in range(times):
            self.page.keyboard.press(key)
        self.settle()

    def type_into(self, selector, text):
        self.page.locator(selector).fill(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def _pointer(self, kind, *position):
        if self.touch:
            points = [dict(zip("xy", position, strict=True))] if position else []
            self.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            return
        if position:
            self.page.mouse.move(*position)
        if kind == "touchStart":
            self.page.mouse.down()
        elif kind == "touchEnd":
            self.page.mouse.up()

"""Damaged messages and stored work, sent to every lesson on a real server."""

import json
import random

import pytest

from support.driver import SLUGS, Driver
from support.mutation import mutated, mutated_work
from support.sockets import ask, live, request


def sound_actions(slug, step):
    """What the step's page could send."""
    driver = Driver(slug, step)
    actions = [{"do": do} for do in ("reset", "cancel", "show")] + [{"do": "approach", "part": 0.5}]
    for name in driver.free_handles():
        handle = driver.handle(name)
        to = handle.position(handle.values).tolist()
        actions += [{"do": do, "handle": name, "to": to} for do in ("move", "drop", "remove")]
        actions.append({"do": "nudge", "handle": name, "by": [1] * len(handle.values)})
    for name, control in driver.frame["controls"].items():
        actions += [{"do": do, "name": name, "value": control["value"]} for do in ("set", "press")]
        actions.append({"do": "type", "name": name, "text": "2"})
    for name, *_ in driver.frame["table"]["columns"]:
        actions.append({"do": "type", "name": name, "row": 0, "text": "2"})
    for view in driver.frame["views"]:
        actions.append({"do": "tap", "view": view, "at": [1, 1], "scale": [50, 50]})
    return actions


def garbled(text, rng):
    at = rng.randrange(len(text))
    return rng.choice([text[:at], text[:at] + rng.choice('"{]\\,9-') + text[at:], rng.randbytes(9)])


@pytest.mark.parametrize("slug", SLUGS)
def test_every_message_is_answered_and_what_is_kept_opens_again(server, slug):
    rng, logged = random.Random(slug), len(server.log)
    refusals = 0
    with live(server) as link:
        for step in Driver(slug).lesson.steps:
            ask(link, {"do": "open", "lesson": slug})
            work = ask(link, {"do": "step", "to": step.key})["work"]
            actions = sound_actions(slug, step.key)
            for _ in range(30):
                chance = rng.random()
                if chance < 0.3:
                    message = {"do": "open", "lesson": slug, "work": mutated_work(work, rng)}
                elif chance < 0.9:
                    message = json.dumps(mutated(rng.choice(actions), rng))
                else:
                    message = garbled(json.dumps(rng.choice(actions)), rng)
                reply = ask(link, message)
                assert "could not be worked out" not in reply.get("error", ""), server.log[logged:]
                refusals += "error" in reply
                work = reply.get("work", work)
            assert "error" not in ask(link, {"do": "open", "lesson": slug, "work": work})
    assert refusals
    assert "Traceback" not in server.log[logged:]


def test_damaged_addresses_get_a_page_or_a_refusal(server):
    rng = random.Random(0)
    pieces = [
        "right-angle",
        "%ff",
        "%00",
        "..%2f",
        "../",
        "?",
        "&lesson=",
        "%",
        "%3Cb%3E",
        "a" * 9000,
    ]
    for _ in range(150):
        start = rng.choice(["/app?lesson=", "/app/?", "/app/assets/0/", "/app/live?"])
        response = request(server, start + "".join(rng.choices(pieces, k=rng.randint(1, 4))))
        assert response.status in (200, 302, 400, 404)
        assert b"Traceback" not in response.body

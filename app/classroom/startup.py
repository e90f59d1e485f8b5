"""What a server does for its rooms when it starts."""

from tornado.ioloop import PeriodicCallback
from tornado.process import task_id

from regression_geometry.app.classroom.key import instructor_key, key_file
from regression_geometry.app.classroom.room import close_idle_rooms
from regression_geometry.app.classroom.room_socket import SEVERAL_PROCESSES
from regression_geometry.app.server.machine import several_processes


def start_rooms() -> None:
    if not several_processes():
        print(f"Instructor key, for running a class: {instructor_key()}")
        print(f"Its file is {key_file()}. Keep it off the projector.", flush=True)
        PeriodicCallback(close_idle_rooms, 60_000).start()
    elif task_id() == 0:
        print(SEVERAL_PROCESSES, flush=True)

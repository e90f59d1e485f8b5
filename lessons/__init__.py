"""The course, and the engine that runs it."""

"""The one error that a lesson's author sees."""

from pathlib import Path


class LessonMistake(ValueError):
    """Something wrong in a lesson's Python or Markdown, with its file and line."""

    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")

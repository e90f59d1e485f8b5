"""Where in its files a lesson says something."""

import ast
import inspect
from pathlib import Path

from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.mistake import LessonMistake
from regression_geometry.lessons.prose import prose_path


def in_python(lesson: type[Lesson], member: str, *texts: object, problem: str) -> LessonMistake:
    """A mistake at the class's `member`, narrowed down by each of the strings `texts` in turn."""
    path = Path(inspect.getfile(lesson))
    tree = ast.parse(path.read_bytes())
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    body = next((node for node in classes if node.name == lesson.__name__), None)
    if body is None:
        return LessonMistake(path, 1, problem)
    node = next((part for part in reversed(body.body) if _name_of(part) == member), None)
    if node is None:
        return LessonMistake(path, body.lineno, problem)
    strings = [
        (part.lineno, part.value)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]
    line = node.lineno
    for text in map(str, texts):
        later = [(value != text, at) for at, value in strings if at >= line and text in value]
        line = min(later, default=(False, line))[1]
    return LessonMistake(path, line, problem)


def in_markdown(lesson: type[Lesson], *texts: str, problem: str) -> LessonMistake:
    """A mistake at the line found by looking for each of `texts` in turn."""
    path = prose_path(lesson)
    source, at = path.read_text(encoding="utf-8-sig"), 0
    for text in texts:
        at = max(at, source.find(text, at))
    return LessonMistake(path, source.count("\n", 0, at) + 1, problem)


def _name_of(statement: ast.stmt) -> str:
    match statement:
        case (
            ast.FunctionDef(name=name)
            | ast.Assign(targets=[ast.Name(id=name)])
            | ast.AnnAssign(target=ast.Name(id=name))
        ):
            return name
    return ""

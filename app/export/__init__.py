"""The course as static files, with the engine running in the browser."""


class ExportError(Exception):
    """Why the course could not be exported, in words for the person exporting it."""

"""Runs a lesson: actions in, frames out. It knows no transport."""

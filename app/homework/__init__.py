"""Homework: reading result files, rechecking them, and writing the gradebook."""

"""Finds the mistakes in a lesson before a student does, and says where each one is."""

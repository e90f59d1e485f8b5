"""Pages, socket and command line."""

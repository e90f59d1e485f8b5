"""Live rooms: an instructor steers, students follow and vote, and a dashboard counts."""

"""What the Panel server answers: pages, their files, and the socket that carries drags."""

"""The lessons: one module and one Markdown file each."""

"""Browser modules, styles and bundled data."""

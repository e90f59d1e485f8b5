"""The sandbox's parts: a page's tables, the edits to them, the model, and what is drawn of it."""

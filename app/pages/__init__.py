"""Pages: built once with Panel and Bokeh, from what each lesson declares."""

"""The mathematics of least squares, on numpy alone."""

"""The small data sets of the course, chosen so that their fits can be checked by hand."""

THREE_POINTS = {"x": (-1, 1, 3), "y": (2, 1, 6)}
PENCIL = {"x": (1, 2, 3), "y": (1, 2, 2)}
FIVE_POINTS = {"x": (0, 1, 2, 3, 4), "y": (2, 0, 7, 8, 8)}
TWO_PREDICTORS = {"x1": (0, 1, 2, 3, 4), "x2": (1, 0, 4, 3, 2), "y": (7, 1, 11, 12, 4)}
FAR_POINT = {"x": (0, 1, 2, 3, 9), "y": (2, 1, 2, 5, 10)}
CURVE = {"x": (-3, -2, -1, 0, 1, 2, 3), "y": (8, 2, -1, 4, 1, 9, 12)}
OUTLIER = {"x": (0, 1, 2, 3, 4, 5, 6), "y": (1, 3, 2, 4, 6, 14, 7)}

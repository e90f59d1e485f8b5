import numpy as np

from regression_geometry.geometry import fit
from regression_geometry.lessons.kit.scatter import Scatter
from regression_geometry.lessons.lesson import Lesson
from regression_geometry.lessons.readouts import Number
from regression_geometry.lessons.state import Vector
from regression_geometry.lessons.steps import Step, Task
from regression_geometry.lessons.views import Box, Card, Plot


class ThroughTheOrigin(Lesson):
    slug = "origin"

    x = Vector([1, 2, 3])
    y = Vector([4, 3, 4])

    views = {"data": Plot(caption="$ŷ = {slope} x$")}
    cards = {"sums": Card("Two sums", ["$xᵀe = {x-dot-e}$", "$𝟏ᵀe = {total}$"], "no intercept")}
    steps = (
        Step("play", ["data"], ["sums"]),
        Step(
            "balance",
            ["data"],
            ["sums"],
            edits=["y"],
            task=Task(lambda lesson: abs(lesson.line().residuals.sum()) < 0.1, {"y": [1, 2, 3]}),
        ),
    )

    def line(self):
        return fit(self.x[:, np.newaxis], self.y)

    def draw_data(self):
        plot = Scatter(self, self.x, self.y, Box(0, 4, 0, 6))
        plot.line(0, np.nan_to_num(self.line().coefficients[0]))
        plot.gaps(self.line().fitted)
        plot.points()
        return plot.drawing("The fitted line passes through the origin.")

    def readouts(self):
        e = self.line().residuals
        return {
            "slope": Number(self.line().coefficients[0], why="every x is 0"),
            "x-dot-e": Number(self.x @ e, scale=100),
            "total": Number(e.sum(), scale=100),
        }

from job import outputs, params

from farvox.reporting.figures.bayes_error import bayes_error_figure
from farvox.reporting.figures.canvas import write_figure

write_figure(lambda: bayes_error_figure(params.settings), dict(outputs.items()))

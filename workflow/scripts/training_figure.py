from job import outputs, params

from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.training import training_figure

write_figure(lambda: training_figure(params.settings), dict(outputs.items()))

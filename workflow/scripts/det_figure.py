from job import outputs, params

from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.det import det_figure

write_figure(lambda: det_figure(params.settings), dict(outputs.items()))

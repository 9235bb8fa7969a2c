from job import outputs, params

from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.distributions import distributions_figure

write_figure(lambda: distributions_figure(params.settings), dict(outputs.items()))

from job import outputs, params

from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.fusion import fusion_figure

write_figure(lambda: fusion_figure(params.settings), dict(outputs.items()))

from job import outputs, params, wildcards

from farvox.reporting.figures.canvas import write_figure
from farvox.reporting.figures.tsne import tsne_figure

write_figure(lambda: tsne_figure(params.settings, f"figures.{wildcards.figure}"), dict(outputs.items()))

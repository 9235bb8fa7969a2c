from job import outputs, params

from farvox.reporting.formats import write_table
from farvox.reporting.tables.results import results_table

write_table(results_table(params.settings), dict(outputs.items()))

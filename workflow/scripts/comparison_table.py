from job import outputs, params

from farvox.reporting.formats import write_table
from farvox.reporting.tables.comparison import comparison_table

write_table(comparison_table(params.settings), dict(outputs.items()))

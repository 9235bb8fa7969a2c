from job import outputs, params

from farvox.reporting.formats import write_table
from farvox.reporting.tables.data import data_table

write_table(data_table(params.settings), dict(outputs.items()))

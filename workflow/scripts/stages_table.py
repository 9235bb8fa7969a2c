from job import outputs, params

from farvox.reporting.formats import write_table
from farvox.reporting.tables.stages import stages_table

write_table(stages_table(params.caption, params.stages), dict(outputs.items()))

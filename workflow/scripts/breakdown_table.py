from job import outputs, params, wildcards

from farvox.reporting.formats import write_table
from farvox.reporting.tables.breakdown import breakdown_table

write_table(breakdown_table(params.settings, f"tables.{wildcards.table}"), dict(outputs.items()))

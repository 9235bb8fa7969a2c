from job import inputs, tables_by_name

from farvox.data.leaks import refuse_leaks

refuse_leaks(tables_by_name(inputs.sets), tables_by_name(inputs.members))

from job import inputs, params, tables_by_name

from farvox.data.leaks import refuse_leaks, revealed

sets, corpora = tables_by_name(inputs.sets), tables_by_name(inputs.corpora)
for name, holders in params.labels.items():
    if holders:
        sets[name] = revealed(sets[name], [corpora[holder] for holder in holders])
refuse_leaks(sets, tables_by_name(inputs.members))

from job import outputs, params

from pathlib import Path

from farvox.nets.description import describe
from farvox.nets.model import Model
from farvox.nets.network import Design, Network
from farvox.reporting.formats import write_table
from farvox.reporting.tables.architecture import architecture_table

networks = []
for system in params.settings["systems"]:
    if "model" in system:
        networks.append(describe(Model.load(Path(system["model"])).network))
    else:
        networks.append(describe(Network(Design(**system["design"]), system["inputs"])))
write_table(architecture_table(params.settings, networks), dict(outputs.items()))

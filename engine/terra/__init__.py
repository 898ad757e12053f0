"""Terra: which stored text is structurally closest to this one, and why?

No model, no randomness and no tuning: the same query and memory give the same answer everywhere.
It knows nothing of Bibles, and imports nothing else of VerseCue.

>>> Memory.from_texts(["Philemon", "Philippians"]).query("Filipians", rule="extended")[0].text
'Philippians'
"""

from versecue.engine.terra.builder import Built, build, read_list
from versecue.engine.terra.errors import TerraError
from versecue.engine.terra.forms import canonical, plain
from versecue.engine.terra.memory import DEFAULT_TOP, Memory
from versecue.engine.terra.names import LeftOut
from versecue.engine.terra.ranking import METRICS, RULES, Match, Rule

__all__ = [
    "DEFAULT_TOP",
    "METRICS",
    "RULES",
    "Built",
    "LeftOut",
    "Match",
    "Memory",
    "Rule",
    "TerraError",
    "build",
    "canonical",
    "plain",
    "read_list",
]

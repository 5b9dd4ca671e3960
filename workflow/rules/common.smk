# What the rules are written with. src/speechsyntax/rules/ says what each name does.

from speechsyntax.rules.plain import MODEL_FAMILIES, PRESENT, PlainRules
from speechsyntax.rules.invocation import Invocation
from speechsyntax.rules.stored import StoredRules, python, python_on_gpu

this_run = Invocation(workflow)
like = this_run.like

stored = StoredRules(this_run)
unless_finished = stored.unless_finished
need = stored.need
recipe = stored.recipe
compute_threads = stored.compute_threads
half_the_cores = stored.half_the_cores

plain = PlainRules(this_run)
manifest = plain.manifest
listed = plain.listed
outputs_for = plain.outputs_for
manifests_for = plain.manifests_for
shared = plain.shared

import speechsyntax

speechsyntax.include_rules(workflow)

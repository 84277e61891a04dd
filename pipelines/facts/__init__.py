"""Claims, their statements, and the rules that merge the statements of one claim into a fact."""

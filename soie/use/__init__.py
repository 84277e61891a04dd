"""USE: the facts of one given subject, from three tag tables (Yu et al., 2021)."""

"""DetIE: every fact of a sentence from one encoder pass (Vasilkovsky et al., 2022)."""

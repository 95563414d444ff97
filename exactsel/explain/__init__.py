"""Results and verdicts into words, formulas, figures and JSON."""

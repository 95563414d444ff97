"""Printed answers into verdicts, and the catalogue of slips that explains the wrong ones."""

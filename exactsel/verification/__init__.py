"""Printed answers into verdicts, and the catalogue of slips that explains the wrong ones."""

from exactsel.verification.checking import verify
from exactsel.verification.findings import Finding, Report

__all__ = ["Finding", "Report", "verify"]

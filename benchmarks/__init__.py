"""Speed measurements. Run `python -m benchmarks [NAME...]` from the root of a clone."""

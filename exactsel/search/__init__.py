"""Subset searches and coefficient paths."""

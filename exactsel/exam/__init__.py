"""Exams: a different version for each student, with computed keys and worked solutions."""

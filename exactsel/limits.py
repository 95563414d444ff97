"""Limits on input, each set well above what real problems need. Past one, the refusal is immediate."""

DIGITS = 1_000  # digits in one written number
EXPONENT = 1_000  # size of the exponent in 1e1000
POWER = 100  # size of the exponent in x^100
VALUE_BITS = 40_000  # size of any value that a formula computes, and of a column's common denominator
FORMULA_LENGTH = 5_000  # characters
NESTING = 30  # brackets inside brackets
RADICAND_DIGITS = 30  # digits of a number under a square root, which must be factored
ROOTS = 4  # independent square roots in one problem
COLUMNS = 500  # predictors, after factors are coded
FACTOR_LEVELS = 200
PROJECTION_ROWS = 2_000  # rows of a projection matrix
TOP = 10_000  # models kept of each size
TIES = 100  # other tied models listed for one step
TABLE_PREDICTORS = 16  # predictors in a table of models on which best subset is run
VERSIONS = 1_000  # of one exam
QUESTIONS = 100  # in one version of an exam, counting each part
EXAM_PREDICTORS = 6  # in one exam question, which is worked by hand
EXAM_ROWS = 30  # rows of data printed in one exam question
EXAM_TEXT = 20_000  # characters in one text of an exam's SPEC
PURSUIT_STEPS = 2_000  # steps of repeated pursuit, each of which lengthens the exact numbers
STAGEWISE_STEPS = 200_000

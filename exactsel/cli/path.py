"""exactsel path"""

from argparse import ArgumentParser, Namespace

from exactsel.cli.output import add_output_options, show_result
from exactsel.cli.problem_options import add_problem_options, load_problem
from exactsel.errors import located

EXAMPLES = [
    "exactsel path crop.csv --method lasso --plot lasso.png",
    "exactsel path crop.csv --method lasso --scale raw --penalty 3/2",
    "exactsel path crop.csv --method pursuit --repeat 6 --explain",
    "exactsel path crop.csv --method stagewise --step 0.1 --html steps.html",
]


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_options(parser, scoring=False)
    add = parser.add_argument_group("the path").add_argument
    add("--method", required=True, choices=["pursuit", "omp", "stagewise", "lar", "lasso"], help="the method to follow")
    add("--scale", choices=["unit", "raw"], help="compare the columns at length 1 (default), or as they are")
    add("--repeat", type=int, metavar="N", help="pursuit: let columns be used again, for up to N steps")
    add("--step", metavar="EPS", help="stagewise: the step (default: a power of ten near 1/100 of the first full move)")
    add("--penalty", metavar="L", help="lar, lasso: end at the solution for this λ in RSS/2 + λ·|β|₁")
    add("--max-steps", type=int, metavar="N", help="omp, stagewise, lar, lasso: end after at most N steps")
    add_output_options(parser)


def run(options: Namespace) -> int:
    from exactsel.files.load import place
    from exactsel.search.paths import run_path

    problem = load_problem(options)
    given = {key: getattr(options, key) for key in ("scale", "repeat", "step", "penalty", "max_steps")}
    with located(place(options.file)):
        path = run_path(problem, options.method, **given)
    show_result(path, options)
    return 0

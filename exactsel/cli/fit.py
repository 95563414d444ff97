"""exactsel fit"""

from argparse import ArgumentParser, Namespace

from exactsel.cli.output import add_output_options, show_result
from exactsel.cli.problem_options import add_problem_options, load_problem
from exactsel.errors import located

EXAMPLES = [
    "exactsel fit crop.csv",
    "exactsel fit crop.csv --model rain,feed --criterion cp --explain",
    'exactsel fit crop.csv --predictors "rain,rain^2" --json',
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="LIST", help="the predictors to fit, or none (default: the full model)")
    add_problem_options(parser)
    add_output_options(parser, plot=False)


def run(options: Namespace) -> int:
    from exactsel.files.load import place

    problem = load_problem(options)
    with located(place(options.file)), located("--model"):
        fit = problem.fit(None if options.model is None else problem.forced + problem.model_of(options.model))
    show_result(fit, options)
    return 0

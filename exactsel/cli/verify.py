"""exactsel verify"""

from argparse import ArgumentParser, Namespace

from exactsel.cli.output import add_output_options, show_result

EXAMPLES = [
    "exactsel verify chapter6.claims.toml",
    "exactsel verify chapter6.claims.toml --explain",
    "exactsel verify answers/ --html report.html",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a claim file, - for standard input, or a folder of *.claims.toml files",
    )
    add_output_options(parser, plot=False)


def run(options: Namespace) -> int:
    from exactsel.verification import verify

    report = verify(*options.files)
    show_result(report, options)
    return 0 if report.holds else 1

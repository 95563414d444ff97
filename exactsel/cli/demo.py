"""exactsel demo"""

from argparse import ArgumentParser, Namespace

from exactsel.cli.output import add_output_options, show_result

EXAMPLES = ["exactsel demo", "exactsel demo --html demo.html"]


def add_arguments(parser: ArgumentParser) -> None:
    add_output_options(parser, explain=False)


def run(options: Namespace) -> int:
    from exactsel.explain.demo import demo

    show_result(demo(), options)
    return 0

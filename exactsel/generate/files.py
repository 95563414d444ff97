"""Examples as files that `exactsel select` reads."""

from collections.abc import Sequence

from exactsel.generate.example import Example


def example_files(examples: Sequence[Example]) -> dict[str, str]:
    """Return a CSV file and a problem file for each example, by name. Neither gives away the answer."""
    width, files = len(str(len(examples))), {}
    for example in examples:
        stem = f"example-{example.number:0{width}}"
        rows = [example.columns, *zip(*example.columns.values())]
        files[f"{stem}.csv"] = "".join(",".join(map(str, row)) + "\n" for row in rows)
        lines = [
            *(f"# {name} = {formula}" for name, formula in example.recipe.items()),
            f"# The letters stand for centred, orthogonal vectors of squared length {example.squared_length}:",
            *(f"# {letter} = ({', '.join(map(str, signs))})" for letter, signs in example.basis.items()),
            "",
            "[problem]",
            f'data = "{stem}.csv"',
            f'criterion = "{example.criterion}"',
        ]
        files[f"{stem}.toml"] = "\n".join(lines) + "\n"
    return files

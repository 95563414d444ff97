"""The console: warnings, and stand-ins for characters that it cannot show."""

import codecs
import io
import re
import sys

_ROOT = re.compile("√([0-9A-Za-z.]+)")
_STAND_INS = {
    "≈": "~", "²": "^2", "³": "^3", "⁻": "^-", "¹": "1", "√": "sqrt", "·": "*", "×": "x", "∞": "inf", "∑": "sum",
    "≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "−": "-", "–": "-", "‖": "||", "…": "...", "“": '"', "”": '"',
    "π": "pi", "σ": "sigma", "λ": "lambda", "ε": "eps", "θ": "theta", "β": "beta", "\u0302": "hat", "\u0304": "bar",
}  # fmt: skip


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    if root := _ROOT.match(error.object, error.start):
        return f"sqrt({root[1]})", root.end()
    character = error.object[error.start]
    return _STAND_INS.get(character, ascii(character)[1:-1]), error.start + 1


def use_stand_ins() -> None:
    """Have the standard streams spell out a symbol that they cannot encode, and escape any other such character."""
    codecs.register_error("exactsel", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="exactsel")


def show_warning(message: Warning | str, *where: object, **options: object) -> None:
    """Print a warning as one line for the user, clear of any progress bar."""
    from tqdm import tqdm

    tqdm.write(f"exactsel: {message}", file=sys.stderr)

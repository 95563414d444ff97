"""Output on a console that cannot show every character."""

import codecs
import io
import sys

_STAND_INS = {
    **{"≈": "~", "²": "^2", "³": "^3", "⁻": "^-", "¹": "1", "√": "sqrt", "·": "*", "×": "x", "∞": "inf", "∑": "sum"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "−": "-", "–": "-", "‖": "||", "…": "...", "“": '"', "”": '"'},
    **{"π": "pi", "σ": "sigma", "λ": "lambda", "ε": "eps", "θ": "theta", "β": "beta", "\u0302": "hat", "\u0304": "bar"},
}


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _STAND_INS.get(character, ascii(character)[1:-1]), error.start + 1


def use_stand_ins() -> None:
    """Have the standard streams spell out a symbol that they cannot encode, and escape any other such character."""
    codecs.register_error("exactsel", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="exactsel")

"""Optional libraries, imported on use."""

import json
from importlib import import_module
from types import ModuleType

from exactsel.errors import MissingExtra


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or raise an error with the command that installs the extra that holds it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtra(f"this needs {module.split('.')[0]}. Install it with: {install_command(extra)}") from error


def install_command(extra: str) -> str:
    """Return a command that adds `extra` from the place that exactsel was installed from."""
    from importlib.metadata import distributions

    for installed in distributions(name="exactsel"):
        if record := installed.read_text("direct_url.json"):
            origin = json.loads(record)
            prefix = "git+" if "vcs_info" in origin else ""
            return f'pip install "exactsel[{extra}] @ {prefix}{origin["url"]}"'
    return f'pip install ".[{extra}]" (in your clone of exactsel)'

"""Loading a project's own perturbations, models and tasks."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

from eventlm.errors import USERS_CODE
from eventlm.project import paths


def load_plugins() -> None:
    """Run pipeline/plugins.py of the project that holds the working directory, once."""
    file = paths.project_root() / paths.PLUGINS
    if not file.is_file() or getattr(sys.modules.get("plugins"), "__file__", None) == str(file):
        return
    USERS_CODE.update(set(file.parent.glob("*.py")) - {file.with_name("__main__.py")})
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # for modules beside it
    spec = spec_from_file_location("plugins", file)
    assert spec and spec.loader
    module = sys.modules["plugins"] = module_from_spec(spec)
    try:
        # From the source: Python's cached bytecode misses an edit within the same second.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except BaseException:
        del sys.modules["plugins"]
        raise

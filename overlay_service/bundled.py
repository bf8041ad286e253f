"""Files that ship with Tablecast: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

MODELS = _ROOT / "models"
PAGES = _ROOT / "web_overlay"
RECORDINGS = _ROOT / "recordings"

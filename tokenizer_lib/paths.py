"""Where the app's own files lie, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"
PAGE_NAMES = ("tokens", "batch", "compare", "languages", "explain", "build", "doctor")
PAGES = APP_ROOT / "pages"

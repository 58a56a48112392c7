"""Importing this puts the client's source on the path, as the protocols are written once, there.

It is the copy that came with the site, and not an `inarow-bot` of another version that may be
installed beside it.
"""

import sys
from pathlib import Path

_top = Path(__file__).resolve().parents[1]
_in_wheel = _top / "config" / "client" / "src"
CLIENT_SOURCE = _in_wheel if _in_wheel.is_dir() else _top / "client" / "src"
sys.path.insert(0, str(CLIENT_SOURCE))

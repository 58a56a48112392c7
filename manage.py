#!/usr/bin/env python
"""The `inarow` command, for a checkout."""

from config.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

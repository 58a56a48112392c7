import sys

from inarow_bot._cli import main

sys.exit(main())

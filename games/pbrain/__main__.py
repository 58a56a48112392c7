import sys

from games.pbrain.command import main

sys.exit(main())

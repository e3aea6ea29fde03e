import sys

from dmlrun.cli import main

sys.exit(main())

import sys

from cyclotori_experiments.cli import main

sys.exit(main())

import sys

from asrfix.cli.main import main

sys.exit(main())

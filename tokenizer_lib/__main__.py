import sys

from tokenizer_lib.cli import main

sys.exit(main())

"""`python -m stridewise` is the command."""

from ._command import main

main()

"""The `dxschema` command."""

import signal
import sys

from dxschema import _native


def main() -> int:
    """Runs the command line of this process."""
    # Python would only notice Ctrl+C once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["dxschema", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

"""The `sg-ide` entry point."""

import gc
import os
import sys


def main() -> int:
    arguments = sys.argv[1:]
    # The hook skips the argument parser: its import takes time, and its usage exit code blocks a prompt.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        # It ends too soon for garbage to matter, so it neither collects any nor tidies up at exit.
        gc.disable()
        from sg_ide.runtime.hook import run_hook

        os._exit(run_hook(arguments[1:]))

    from sg_ide.cli.main import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())

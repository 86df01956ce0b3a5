"""`python -m clframe` lists the drivers, where each came from, and their devices."""

import argparse
import sys

import clframe


def main() -> int:
    """The exit status is 3 if there is no device to use, as that of clframe-info is."""
    parser = argparse.ArgumentParser("python -m clframe", description=__doc__)
    parser.add_argument("--version", action="version", version=clframe.__version__)
    parser.parse_args()
    chosen, problem = None, None
    try:
        chosen = clframe.default_context().device.index
    except clframe.Error as error:
        problem = error
    # A build from source has no module to ask where the system has no loader.
    core = sys.modules.get("clframe._core")
    for name, library, origin, failure, devices in core.list_platforms() if core else ():
        print(f"{name}\n  Library   {library}\n  Found by  {origin}")
        if failure:
            print(f"  Error     {failure}")
        for device in devices:
            remark = " (default)" * (device.index == chosen) + " (not usable)" * (not device.usable)
            print(f"  Device {device.index}  {device.name} [{device.type}]{remark}")
    if problem:
        print(f"clframe: {problem}", file=sys.stderr)
    return 3 if problem else 0


if __name__ == "__main__":
    sys.exit(main())

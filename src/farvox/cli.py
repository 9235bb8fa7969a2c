"""The `farvox` command."""

import argparse

from farvox.launcher import run_workflow


def main() -> None:
    parser = argparse.ArgumentParser(prog="farvox", description="Far-field speaker verification.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", add_help=False, help="run a study; takes Snakemake's arguments")
    _, snakemake_arguments = parser.parse_known_args()
    run_workflow(snakemake_arguments)


if __name__ == "__main__":
    main()

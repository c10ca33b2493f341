"""The `pca-workbench` command."""

import sys

from pca_ui.launch import launch


def main(arguments: list[str] | None = None) -> int:
    return launch(sys.argv[1:] if arguments is None else arguments)

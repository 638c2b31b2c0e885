"""The bench-plot command."""

import argparse
import sys
from pathlib import Path

from .page import write_page
from .records import ReportError, load_run


def main() -> int:
    parser = argparse.ArgumentParser("bench-plot", description="Figures and a page from reports.")
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT.json")
    parser.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="made if need be")
    parser.add_argument("--png", action="store_true", help="write each figure as PNG too")
    parser.add_argument("--all", action="store_true", help="a line for each solver, not library")
    options = parser.parse_args()
    try:
        runs = [load_run(path) for path in options.reports]
        page = write_page(runs, options.out, options.png, options.all)
    except (ReportError, OSError) as error:
        print(f"bench-plot: {error}", file=sys.stderr)
        return 2
    print(f"Page: {page}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

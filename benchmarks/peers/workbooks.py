# /// script
# requires-python = ">=3.11"
# dependencies = ["openpyxl==3.1.5", "python-calamine==0.12.0"]
# ///
"""Print the seconds that PEER, openpyxl or calamine, takes to read the first sheet of FILE."""

import sys
import time

import openpyxl
import python_calamine

READERS = {
    "openpyxl": lambda path: list(openpyxl.load_workbook(path, read_only=True).active.values),
    "calamine": lambda path: python_calamine.load_workbook(path).get_sheet_by_index(0).to_python(),
}

if __name__ == "__main__":
    peer, path = sys.argv[1:]
    start = time.perf_counter()
    READERS[peer](path)
    print(time.perf_counter() - start)

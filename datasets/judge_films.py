"""Another name for: python -m benchmarks.films"""

import runpy

if __name__ == "__main__":
    runpy.run_module("benchmarks.films", run_name="__main__")

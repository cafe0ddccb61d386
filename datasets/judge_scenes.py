"""Another name for: python -m benchmarks.scenes"""

import runpy

from datasets.scenes.grids import held_out_cards, table_of

__all__ = ["held_out_cards", "table_of"]

if __name__ == "__main__":
    runpy.run_module("benchmarks.scenes", run_name="__main__")

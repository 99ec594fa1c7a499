"""Times the parts of a dashboard, and a whole one beside TensorBoard. It needs torch and a GPU.

Usage: python apps/bench/dashboard.py [--check] [PART...]
"""

from parts import run_parts

if __name__ == "__main__":
    run_parts(__file__, __doc__)

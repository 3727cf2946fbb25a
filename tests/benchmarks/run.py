"""Every benchmark, one after another, as the tables of docs/speed.md.

THETAMAP_DATA=data python tests/benchmarks/run.py
"""

import subprocess
import sys
from pathlib import Path

for script in sorted(Path(__file__).parent.glob("bench_*.py")):
    print(f"\n{script.name}\n", flush=True)
    subprocess.run([sys.executable, script], check=True)

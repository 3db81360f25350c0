"""Run every benchmark, each in a process of its own. Use a quiet machine."""

import subprocess
import sys
from pathlib import Path

for script in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    print(f"\n== {script.stem} ==", flush=True)
    subprocess.run([sys.executable, "-m", f"{__package__}.{script.stem}"], check=True)

"""python -m benchmarks [PART ...]: prints Markdown tables."""

import os
import platform
import sys
import warnings
from importlib.metadata import version

from benchmarks import app, files, fitting, further, reading, server, steps
from benchmarks.calibration.running import calibration

PARTS = {
    "fit": fitting.fit_speed,
    "gaps": fitting.with_gaps,
    "csv": reading.csv_speed,
    "awkward": reading.awkward_files,
    "files": files.beyond_memory,
    "growth": fitting.growth,
    "steps": steps.step_costs,
    "further": further.result_times,
    "app": app.responsiveness,
    "pages": app.every_page,
    "server": server.endurance,
    "calibration": calibration,
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"Unknown part {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
warnings.filterwarnings("ignore", "X does not have valid feature names")  # From inside prince.
libraries = ("numpy", "pandas", "scikit-learn", "prince", "streamlit")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", end=", ")
print(", ".join(f"{name} {version(name)}" for name in libraries))
for name in sys.argv[1:] or PARTS:
    PARTS[name]()

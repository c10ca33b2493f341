"""python -m benchmarks [PART ...]: prints Markdown tables."""

import os
import platform
import sys
import warnings
from importlib.metadata import version

from benchmarks import app, features, files, fitting, reading, server, steps, waits
from benchmarks.calibration.running import calibration

PARTS = {
    "fit": fitting.fit_speed,
    "gaps": fitting.gaps_speed,
    "csv": reading.csv_speed,
    "awkward": reading.awkward_files,
    "files": files.beyond_memory,
    "growth": fitting.growth,
    "steps": steps.step_costs,
    "library": features.in_the_library,
    "command": features.in_the_command,
    "pages": features.in_the_app,
    "start": waits.starting,
    "waits": waits.beside_the_release,
    "app": app.responsiveness,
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

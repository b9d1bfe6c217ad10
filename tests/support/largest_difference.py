"""largest_difference.py LIMIT FOLDER OTHER...: each EXR in FOLDER is within LIMIT of its namesakes."""
import sys
from pathlib import Path

import numpy as np

from captures import load

limit, folder, *others = sys.argv[1:]
differences = [np.abs(load(path) - load(Path(other) / path.name)).max()
               for path in Path(folder).glob("*.exr") for other in others]
assert np.max(differences) <= float(limit), f"they differ by {np.max(differences)}"

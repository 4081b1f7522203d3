import numpy as np

from monte.backends.base import Simulator

class CythonPlain(Simulator):
    rng: np.random.Generator

"""A trained Siamese network, reduced to what scoring needs."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ml.arrays import Floats, Ints
from ml.comparison.features import in_parts


@dataclass(frozen=True)
class Judge:
    fused: Floats  # each product's representation
    weights: Floats
    bias: float
    losses: list[float]  # on the validation pairs, after each epoch

    def __call__(self, first: Ints, second: Ints) -> Floats:
        """The probability that each pair are substitutes."""
        return special.expit(in_parts(self._distance, first, second) + self.bias)

    def _distance(self, first: Ints, second: Ints) -> Floats:
        return np.abs(self.fused[first] - self.fused[second]) @ self.weights

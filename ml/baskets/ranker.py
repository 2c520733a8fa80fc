"""The small networks that correct the standard blend of the signals, as the web process runs them."""

from dataclasses import dataclass

import numpy as np

from ml.arrays import Flags, Floats
from ml.baskets.features import SOLD


@dataclass(frozen=True)
class Network:
    first: Floats  # each layer's weights, with its biases as the last row
    second: Floats
    across: Floats  # from the first layer's mean over the list, so that a product is judged beside its rivals
    last: Floats

    def correction(self, features: Floats, shares: Floats) -> Floats:
        hidden = _silu(features @ self.first[:-1] + self.first[-1])
        return _silu(hidden @ self.second[:-1] + (shares @ hidden @ self.across + self.second[-1])) @ self.last


@dataclass(frozen=True)
class Ranker:
    general: Network
    proven: Network  # taught with real shortlists alone, so it has a say only on products that have sold

    def score(self, features: Floats, rivals: Flags) -> Floats:
        """A rival counts by its score in the standard blend."""
        base, sold = features[:, 0], features[:, SOLD]
        shares = _shares(np.exp(base) * rivals)
        general = self.general.correction(features, shares)
        dissent = self.proven.correction(features, shares) - general
        # A softmax leaves each network's level free, so only the differences among products count.
        return base + general + sold * (dissent - _shares(np.exp(base) * sold) @ dissent) / 2


def _silu(values: Floats) -> Floats:
    halves = values / 2
    return halves + halves * np.tanh(halves)


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() + 1e-9)

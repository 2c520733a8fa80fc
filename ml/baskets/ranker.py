"""The small networks that correct the standard blend of the signals, as the web process runs them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ml.arrays import Flags, Floats
from ml.baskets.features import SOLD


@dataclass(frozen=True)
class Network:
    first: Floats  # each layer's weights, with its biases as the last row
    second: Floats
    across: Floats  # from the first layer's mean over the list, so that a product is judged beside its rivals
    last: Floats

    def score(self, features: Floats, rivals: Flags) -> Floats:
        """A rival counts by its score in the standard blend."""
        base, hidden = features[:, 0], _silu(features @ self.first[:-1] + self.first[-1])
        weights = np.exp(base) * rivals
        offset = weights @ hidden @ self.across / (weights.sum() + 1e-9) + self.second[-1]
        return base + _silu(hidden @ self.second[:-1] + offset) @ self.last

    def beside(self, other: "Network") -> "Network":
        """One wider network that gives the mean of the two."""
        biases = np.append(self.second[-1], other.second[-1])
        second = np.vstack([block_diag(self.second[:-1], other.second[:-1]), biases])
        last = np.append(self.last, other.last) / 2
        return Network(np.hstack([self.first, other.first]), second, block_diag(self.across, other.across), last)


@dataclass(frozen=True)
class Ranker:
    general: Network
    launch: Network  # for the products that have never sold

    def score(self, features: Floats, rivals: Flags) -> Floats:
        """The general network gives the never-sold their chance as a group, and the other shares it out."""
        scores, new = self.general.score(features, rivals), np.flatnonzero(features[:, SOLD] == 0)
        if len(new) > 1:
            among = self.launch.score(features[new], rivals[new])
            scores[new] = among + (np.logaddexp.reduce(scores[new]) - np.logaddexp.reduce(among))
        return scores


def _silu(values: Floats) -> Floats:
    halves = values / 2
    return halves + halves * np.tanh(halves)

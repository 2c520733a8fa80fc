import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from ml.baskets.features import SOLD
from ml.baskets.ranker import Network, Ranker
from ml.baskets.ranker_training import _Learner

RIVALS = np.ones(8, bool)


def drawn(seed):
    """Eight products' features, and two networks."""
    rng = np.random.default_rng(seed)
    networks = (Network(*map(rng.standard_normal, [(5, 3), (4, 2), (3, 2), 2])) for _ in range(2))
    return rng.standard_normal((8, 4)), *networks


@given(seed=st.integers(0, 99))
def test_two_networks_side_by_side_give_their_mean(seed):
    features, one, other = drawn(seed)
    mean = (one.score(features, RIVALS) + other.score(features, RIVALS)) / 2
    assert np.allclose(one.beside(other).score(features, RIVALS), mean)


@given(seed=st.integers(0, 99), count=st.integers(0, 8))
def test_the_launch_network_reorders_the_never_sold_and_leaves_their_joint_chance(seed, count):
    features, general, launch = drawn(seed)
    features[:, SOLD] = sold = np.arange(8) < count
    before, after = general.score(features, RIVALS), Ranker(general, launch).score(features, RIVALS)
    assert (after[sold] == before[sold]).all()
    assert np.isclose(np.exp(after[~sold]).sum(), np.exp(before[~sold]).sum())
    assert (after[~sold].argsort() == launch.score(features[~sold], RIVALS[~sold]).argsort()).all()


def test_the_web_scores_each_list_as_it_was_scored_in_training():
    torch.manual_seed(0)
    rows, sizes = torch.randn(12, 4) * 2 + 1, torch.tensor([5, 1, 6])
    learner = _Learner(rows)
    torch.nn.init.normal_(learner.across)
    served = [learner.learned().score(own.numpy(), np.ones(len(own), bool)) for own in rows.split(sizes.tolist())]
    assert np.allclose(np.concatenate(served), learner(rows, sizes, torch.zeros(())).detach(), atol=1e-4)

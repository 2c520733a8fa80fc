"""Learns the ranker, and keeps it only if it beats the standard blend on orders that it did not see."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from ml.arrays import Flags, Floats, Ints
from ml.baskets.features import STANDING
from ml.baskets.questions import Questions
from ml.baskets.ranker import Network, Ranker

HIDDEN = 48
BATCH = 64
EPOCHS = 5
LEAST_STEPS = 25  # an epoch
LEARNING_RATE = 0.01
NOISE, STANDING_NOISE = 0.05, 0.5
CHECKED = 6  # one held-out order in this many judges the ranker instead of teaching it
DEPTH = 20


@dataclass(frozen=True)
class Verdict:
    ranker: Ranker | None
    recall: float  # at DEPTH, on the checked everyday carts


def train_ranker(questions: Questions) -> Verdict:
    apart, answered = questions.orders % CHECKED == 0, questions.answers.any(axis=1)
    checked, ranker = apart & questions.real, None
    listed, answers = questions.listed[checked], questions.answers[checked]
    found = _found(questions.features[checked, :, 0].astype(np.float32), listed, answers)
    if checked.any() and (~apart & answered & questions.real).any():
        torch.manual_seed(0)
        general = _learn(questions, np.flatnonzero(~apart & answered))
        lists = zip(questions.features[checked], listed, strict=True)
        scores = np.array([Ranker(general, general).score(rows.astype(np.float32), own) for rows, own in lists])
        gains = ((learned := _found(scores, listed, answers)) - found) @ (1 / np.log2(np.arange(DEPTH) + 2))
        # On few orders a lucky ranker is likely, so it must win by more than its standard error.
        if gains.sum() > np.linalg.norm(np.bincount(questions.orders[checked], gains)):
            ranker, found = Ranker(general, _learn(questions, np.flatnonzero(answered & questions.real))), learned
    everyday = questions.everyday[checked]
    return Verdict(ranker, float(found[everyday].sum() / max(everyday.sum(), 1)))


def _found(scores: Floats, listed: Flags, answers: Floats) -> Floats:
    order = np.argsort(np.where(listed, -scores, np.inf), axis=1)[:, :DEPTH]
    return np.pad(np.take_along_axis(answers, order, axis=1), [(0, 0), (0, DEPTH - order.shape[1])])


class _Learner(nn.Module):
    """A `Network`, on standardised inputs."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.centre, self.scale = sample.mean(dim=0), 1 / (sample.std(dim=0, correction=0) + 0.05)
        self.first, self.second = nn.Linear(sample.shape[1], HIDDEN), nn.Linear(HIDDEN, HIDDEN // 2)
        self.across, self.last = nn.Parameter(torch.zeros(HIDDEN, HIDDEN // 2)), nn.Linear(HIDDEN // 2, 1, bias=False)

    def forward(self, rows: Tensor, listed: Tensor, noise: Tensor) -> Tensor:
        base = rows[..., 0].masked_fill(~listed, -1e4)
        hidden = silu(self.first(rows.sub_(self.centre).mul_(self.scale).add_(noise)))
        mean = base.softmax(dim=1)[:, None] @ hidden
        return base + self.last(silu(self.second(hidden) + mean @ self.across))[..., 0]

    @torch.no_grad()
    def learned(self) -> Network:
        scaled = self.first.weight * self.scale
        first = torch.vstack([scaled.T, self.first.bias - scaled @ self.centre])
        second = torch.vstack([self.second.weight.T, self.second.bias])
        return Network(*(weights.detach().numpy() for weights in (first, second, self.across, self.last.weight[0])))


def _learn(questions: Questions, taught: Ints) -> Network:
    """A softmax over each shortlist. The network is so small that a GPU would only wait for it."""
    features, listed, answers = map(torch.from_numpy, (questions.features, questions.listed, questions.answers))
    sample = taught[:: len(taught) // 500 + 1]
    network = _Learner(features[sample][listed[sample]].float())
    size = min(BATCH, len(taught) // LEAST_STEPS + 1)
    batches = [batch for _ in range(EPOCHS) for batch in torch.tensor(taught)[torch.randperm(len(taught))].split(size)]
    # A new product's inputs hardly vary from cart to cart, so the network could learn products by heart. Noise hinders
    # that, and a term for each product, which is dropped afterwards, takes up what no input explains.
    noise, as_new = NOISE * torch.randn(2 * size, *features.shape[1:]), torch.tensor(~questions.real).float()
    noise[..., STANDING] *= STANDING_NOISE / NOISE
    products = torch.from_numpy(np.unique(questions.products, return_inverse=True)[1])
    luck = torch.zeros(int(products.max()) + 1, requires_grad=True)
    optimiser = torch.optim.AdamW(network.parameters(), lr=LEARNING_RATE, weight_decay=0.1, fused=True)
    optimiser.add_param_group({"params": [luck], "lr": 2 * LEARNING_RATE, "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, len(batches))
    for step, batch in enumerate(batches):
        scores = network(features[batch].float(), listed[batch], noise[step % size :][: len(batch)])
        scores = scores + luck.take(products[batch]) * as_new[batch, None]
        optimiser.zero_grad()
        (luck @ luck / len(taught) - (scores.log_softmax(dim=1) * answers[batch]).sum() / size).backward()
        optimiser.step()
        schedule.step()
    return network.learned()

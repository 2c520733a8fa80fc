"""Learns the ranker, and keeps it only if it beats the standard blend on orders that it did not see."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, silu

from ml.arrays import Floats
from ml.baskets.features import STANDING
from ml.baskets.questions import Question
from ml.baskets.ranker import Network, Ranker

HIDDEN = 48
BATCH = 384
EPOCHS = 3
LEAST_STEPS = 30  # an epoch
LEARNING_RATE, MATRIX_RATE = 0.02, 0.025  # for a full batch
NOISE, STANDING_NOISE = 0.05, 0.4
CHECKED = 6  # one held-out order in this many judges the first network instead of teaching it
DEPTH = 20


def train_ranker(questions: list[Question]) -> tuple[Ranker | None, Network | None]:
    """The ranker, and its part that the checked orders have not taught."""
    real, new = ([question for question in questions if question.as_new == kind] for kind in (False, True))
    checked, taught = ([question for question in real if is_checked(question.order) == kind] for kind in (True, False))
    if not checked or not taught:
        return None, None
    torch.manual_seed(0)
    first = _learn(taught)
    gains = [found(question, first) - found(question, None) for question in checked] @ (
        1 / np.log2(np.arange(DEPTH) + 2)
    )
    # On few orders a lucky network is likely, so it must win by more than its standard error.
    if gains.sum() <= np.linalg.norm(np.bincount([question.order for question in checked], gains)):
        return None, None
    return Ranker(first.beside(_learn(real)), _learn(new)), first


def is_checked(order: int) -> bool:
    return order % CHECKED == 0


def found(question: Question, network: Network | None) -> Floats:
    """The answers in each of the first places, as this network or the standard blend would fill them."""
    features = question.features.astype(np.float32)
    scores = network.score(features, np.ones(len(features), bool)) if network else features[:, 0]
    return np.append(question.answers[np.argsort(-scores)], np.zeros(DEPTH))[:DEPTH]


class _Learner(nn.Module):
    """A `Network`, on standardised inputs."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.centre, self.scale = sample.mean(dim=0), 1 / (sample.std(dim=0, correction=0) + 0.05)
        self.first, self.second = nn.Linear(sample.shape[1], HIDDEN), nn.Linear(HIDDEN, HIDDEN // 2)
        self.across, self.last = nn.Parameter(torch.zeros(HIDDEN, HIDDEN // 2)), nn.Linear(HIDDEN // 2, 1, bias=False)

    def forward(self, rows: Tensor, sizes: Tensor, noise: Tensor) -> Tensor:
        """The rows are those of several lists, end to end."""
        base, owners = rows[:, 0].clone(), torch.repeat_interleave(sizes)
        hidden = silu(self.first(rows.sub_(self.centre).mul_(self.scale).add_(noise)))
        starts, shares = sizes.cumsum(0) - sizes, _log_softmax(base, sizes).exp()
        means = embedding_bag(torch.arange(len(rows)), hidden, starts, mode="sum", per_sample_weights=shares)
        return base + self.last(silu(self.second(hidden) + (means @ self.across).index_select(0, owners)))[:, 0]

    @torch.no_grad()
    def learned(self) -> Network:
        scaled = self.first.weight * self.scale
        first = torch.vstack([scaled.T, self.first.bias - scaled @ self.centre])
        second = torch.vstack([self.second.weight.T, self.second.bias])
        return Network(*(weights.detach().numpy() for weights in (first, second, self.across, self.last.weight[0])))


def _log_softmax(scores: Tensor, sizes: Tensor) -> Tensor:
    """Within each list."""
    listed = torch.arange(int(sizes.max())) < sizes[:, None]
    return torch.full(listed.shape, -1e4).masked_scatter(listed, scores).log_softmax(dim=1).masked_select(listed)


def _learn(questions: list[Question]) -> Network:
    """The network is so small that a GPU would only wait for it."""
    network = _Learner(_joined([question.features for question in questions[:: len(questions) // 500 + 1]]).float())
    size = min(BATCH, len(questions) // LEAST_STEPS + 1)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(questions)).split(size)]
    # A new product's inputs hardly vary from cart to cart, so the network could learn products by heart. Noise hinders
    # that, and a term for each product, which is dropped afterwards, takes up what no input explains.
    noise = NOISE * torch.randn(size * (max(len(question.products) for question in questions) + 1), len(network.scale))
    noise[:, STANDING] *= STANDING_NOISE / NOISE
    luck = torch.zeros(max(question.products.max() for question in questions) + 1, requires_grad=True)
    optimisers = _optimisers(network, luck, (1 + size / BATCH) / 2)
    schedules = [torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, len(batches)) for optimiser in optimisers]
    for step, batch in enumerate(batches):
        asked = [questions[place] for place in batch.tolist()]
        rows = _joined([question.features for question in asked]).float()
        sizes = torch.tensor([len(question.products) for question in asked])
        scores = network(rows, sizes, noise[step % size :][: len(rows)])
        loss = torch.zeros(())
        if asked[0].as_new:
            scores = scores + luck.take(_joined([question.products for question in asked]).long())
            loss = luck @ luck / len(questions)
        (loss - _log_softmax(scores, sizes) @ _joined([question.answers for question in asked]) / size).backward()
        for schedule in schedules:
            schedule.optimizer.step()
            schedule.optimizer.zero_grad()
            schedule.step()
    return network.learned()


def _optimisers(network: _Learner, luck: Tensor, pace: float) -> list[torch.optim.Optimizer]:
    """The inputs mostly say the same thing. Muon learns from their small differences in far fewer steps than Adam."""
    matrices = [network.first.weight, network.second.weight, network.across]
    others = [network.first.bias, network.second.bias, network.last.weight]
    adam = torch.optim.AdamW(others, lr=pace * LEARNING_RATE, weight_decay=0.1, fused=True)
    adam.add_param_group({"params": [luck], "lr": 2 * pace * LEARNING_RATE, "weight_decay": 0})
    return [adam, torch.optim.Muon(matrices, lr=pace * MATRIX_RATE, weight_decay=0.1, momentum=0.9)]


def _joined(parts: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(parts))

"""BASTEXT's classifier and how it is learned (sections 3.2 and 3.4).

From Nguyen and Takasu, "Learning Representations from Product Titles for Modeling Shopping Transactions".
"""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from ml.arrays import Floats, Lists
from ml.baskets.encoders import ENCODERS, DeviceLists, Words
from ml.baskets.examples import Examples, batches, form_examples
from ml.baskets.settings import BastextSettings
from ml.baskets.vectors import BasketVectors
from ml.baskets.word_vectors import read_word_vectors
from ml.device import best_device
from ml.errors import MissingInputError
from ml.text import number_words, words

LEAST_STEPS = 20  # an epoch; a small shop gets smaller batches
ENCODED_AT_ONCE = 20_000


class Bastext(nn.Module):
    def __init__(self, vocabulary: list[str], titles: DeviceLists, settings: BastextSettings) -> None:
        super().__init__()
        pretrained = read_word_vectors(settings.word_vectors, vocabulary) if settings.word_vectors else None
        self.titles, self.settings = titles, settings
        self.embedding = ENCODERS[settings.encoder](len(vocabulary), settings.dimensions, pretrained)
        self.context = ENCODERS[settings.encoder](len(vocabulary), settings.dimensions, pretrained)
        # Not in the paper. After two ReLUs no dot product is negative, so without it no probability is under 0.5.
        self.offset = nn.Parameter(torch.tensor(-6.0))

    def forward(self, examples: Examples) -> Tensor:
        """The binary cross-entropy of equation 2, per positive example."""
        embeddings = self._hidden(self.embedding(self.titles, examples.products))
        contexts = self._hidden(self.context(self.titles, examples.products))
        own = contexts.index_select(0, examples.positives)
        sums = own.new_zeros(len(examples.sizes), own.shape[1]).index_add(0, examples.baskets, own)
        others, shares = sums.index_select(0, examples.baskets) - own, 1 / (examples.sizes - 1)
        chosen = (others * embeddings.index_select(0, examples.positives)).sum(dim=1) * shares[examples.baskets]
        carts = (sums - contexts.index_select(0, examples.positives[examples.left_out])) * shares[:, None]
        passed = torch.addmm(self.offset, carts, embeddings.index_select(0, examples.negatives).T)
        missed = _softplus(-chosen - self.offset).sum()
        mistaken = (_softplus(passed) * examples.shares).sum(dim=1) @ examples.sizes.float()
        return (missed + self.settings.negatives * mistaken) / len(others)

    def _hidden(self, encoded: Tensor) -> Tensor:
        """The ReLU, and dropout. Drawing only the few dropped units is ten times as fast as a coin for each."""
        if self.training:
            dropped = torch.randint(encoded.numel(), (int(self.settings.dropout * encoded.numel()),))
            encoded = encoded.flatten().index_fill(0, dropped.to(encoded.device), 0).view_as(encoded)
        return encoded.relu()


def _softplus(logits: Tensor) -> Tensor:
    """Three times as fast on a CPU as torch's own, which goes through `log1p`."""
    return (logits.clamp(max=80).exp() + 1).log()


def train_bastext(
    titles: list[str], baskets: Lists, validation: Lists, settings: BastextSettings
) -> tuple[BasketVectors, list[float]]:
    """The vectors of the epoch with the least loss on the validation baskets, and that loss after each epoch."""
    device = best_device()
    vocabulary, numbered = number_words(map(words, titles))
    training, checking = _pairable(baskets, device), _pairable(validation, device)
    if not len(training):
        raise MissingInputError("No order holds two products.")
    if not vocabulary:
        raise MissingInputError("No product has a word in its title.")
    torch.manual_seed(0)
    model = Bastext(vocabulary, DeviceLists(numbered, device), settings).to(device)
    losses = _fit(model, training, checking if len(checking) else training, settings)
    each_word = DeviceLists(Lists.sized(np.ones(len(vocabulary), np.int64), np.arange(len(vocabulary))), device)
    vectors = BasketVectors(
        embeddings=_encode_all(model.embedding, model.titles).clip(min=0),
        contexts=_encode_all(model.context, model.titles).clip(min=0),
        vocabulary=vocabulary,
        word_embeddings=_encode_all(model.embedding, each_word),
    )
    return vectors, losses


@torch.no_grad()
def _encode_all(encoder: nn.Module, titles: DeviceLists) -> Floats:
    parts = torch.arange(len(titles), device=titles.sizes.device).split(ENCODED_AT_ONCE)
    return torch.cat([encoder(titles, part) for part in parts]).cpu().numpy()


def _pairable(baskets: Lists, device: torch.device) -> DeviceLists:
    return DeviceLists(baskets.take(np.flatnonzero(baskets.sizes > 1)), device)


def _fit(model: Bastext, training: DeviceLists, validation: DeviceLists, settings: BastextSettings) -> list[float]:
    # Negatives are products that have sold. Drawing the others would only teach that a new product is never bought.
    sold = training.items.unique()
    size = min(settings.batch, len(training.items) // LEAST_STEPS + 1)
    # A weight of a dense layer touches every title, and needs far smaller steps than one word's vector.
    dense = [part for layer in model.modules() if isinstance(layer, nn.Linear) for part in layer.parameters()]
    vectors = [layer.own for layer in model.modules() if isinstance(layer, Words)]
    groups = [
        {"params": [model.offset, *vectors], "lr": settings.learning_rate},
        {"params": dense, "lr": settings.dense_learning_rate},
    ]
    optimiser = torch.optim.Adam(groups, fused=True)
    schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(
        optimiser, factor=0.5, patience=0, threshold=3 * settings.progress
    )
    losses: list[float] = []

    def examples(baskets: DeviceLists, seed: int) -> Iterator[Examples]:
        generator = torch.Generator(sold.device).manual_seed(seed)
        for batch in batches(baskets, size, generator):
            yield form_examples(baskets, batch, sold, generator)

    checks = list(examples(validation, seed=0))
    best = deepcopy(model.state_dict())
    for epoch in range(1, settings.epochs + 1):
        model.train()
        for batch in examples(training, seed=epoch):
            optimiser.zero_grad()
            model(batch).backward()
            optimiser.step()
        model.eval()
        with torch.no_grad():
            losses.append(float(sum(model(batch) * len(batch.positives) for batch in checks)) / len(validation.items))
        schedule.step(losses[-1])
        if losses[-1] == min(losses):
            best = deepcopy(model.state_dict())
        if min(losses) > (1 - settings.progress) * min(losses[: -settings.patience], default=np.inf):
            break
    model.load_state_dict(best)
    return losses

"""BASTEXT as the `auto` recipe trains it.

The two mean encoders also read a product's category, brand, price band and id, there is no ReLU, and the loss is a
softmax over the batch's products. A step scores every basket against thousands of products at once.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ml.arrays import Floats
from ml.baskets.content import Content
from ml.baskets.encoders import DeviceLists, MeanEncoder
from ml.baskets.popularity import SEASON, freshness, sales
from ml.baskets.vectors import BasketVectors
from ml.device import best_device
from ml.snapshot import History

DIMENSIONS = 64
BATCH = 256  # baskets
LINES_A_STEP = 500  # sets how long a shop trains
LEAST_STEPS, MOST_STEPS = 30, 500
LEARNING_RATE = 0.04
LEAST_ORDERS = 10  # for an id vector
ID_DROPOUT = 0.3  # so that the words alone must explain a product too, as they will for a new one


class SoftmaxBastext(nn.Module):
    """`learn` may be called again with more baskets, and carries on from what it knows."""

    def __init__(self, content: Content, orders: Floats) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.device = best_device()
        self.vocabulary = content.vocabulary
        self.titles = DeviceLists(content.tokens, self.device)
        self.embedding = MeanEncoder(len(self.vocabulary), DIMENSIONS)
        self.context = MeanEncoder(len(self.vocabulary), DIMENSIONS)
        known = orders >= LEAST_ORDERS
        self.slots = torch.tensor(np.cumsum(known) * known, device=self.device)
        self.ids = nn.Embedding.from_pretrained(torch.zeros(known.sum() + 1, 2 * DIMENSIONS), False, padding_idx=0)
        self.to(self.device)

    def forward(self, products: Tensor) -> tuple[Tensor, Tensor]:
        slots = self.slots[products]
        if self.training:
            slots = slots * (torch.rand(len(slots), device=self.device) > ID_DROPOUT)
        embeddings, contexts = self.ids(slots).chunk(2, dim=1)
        return embeddings + self.embedding(self.titles, products), contexts + self.context(self.titles, products)

    def learn(self, history: History, effort: float = 1) -> BasketVectors:
        history = history.take(np.flatnonzero(history.products.sizes > 1))
        baskets, weights = history.products, freshness(history, 2 * SEASON).astype(float) + 0.15
        steps = int(effort * np.clip(len(baskets.items) / LINES_A_STEP, LEAST_STEPS, MOST_STEPS))
        stored = DeviceLists(baskets, self.device)
        shares = torch.tensor(sales(history, len(self.titles), weights / weights.sum()).clip(max=1), device=self.device)
        drawn = np.random.default_rng(0).choice(len(baskets), (steps, BATCH), p=weights / weights.sum())
        log_chances = torch.log(-torch.expm1(-BATCH * shares))  # that a product is in a batch
        optimiser = torch.optim.AdamW(self.parameters(), lr=LEARNING_RATE * effort, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
        self.train()
        for batch in torch.tensor(drawn, device=self.device):
            optimiser.zero_grad()
            self._loss(stored, batch, log_chances).backward()
            optimiser.step()
            schedule.step()
        return self._vectors()

    def _loss(self, baskets: DeviceLists, batch: Tensor, log_chances: Tensor) -> Tensor:
        """A random part of each basket is the cart, and the rest is to be found."""
        bought, owners, starts = baskets.take(batch)
        products, places = bought.unique(return_inverse=True)
        sizes = baskets.sizes[batch]
        draws = torch.rand(3, len(batch), device=self.device)
        in_cart = torch.rand(len(bought), device=self.device) < (0.8 * draws[0] ** 2)[owners]
        first = (draws[1] * sizes).long()
        in_cart[starts + first] = True
        in_cart[starts + (first + 1 + (draws[2] * (sizes - 1)).long()) % sizes] = False
        embeddings, contexts = self(products)
        cart_sizes = owners[in_cart].bincount(minlength=len(batch))
        carts = nn.functional.embedding_bag(places[in_cart], contexts, cart_sizes.cumsum(0) - cart_sizes, mode="mean")
        logits = torch.addmm(-log_chances[products], carts, embeddings.T)
        logits[owners[in_cart], places[in_cart]] = -1e4
        weights = (sizes - cart_sizes).pow(-0.75)[owners[~in_cart]]
        return -(logits.log_softmax(dim=1)[owners[~in_cart], places[~in_cart]] * weights).sum() / weights.sum()

    @torch.no_grad()
    def _vectors(self) -> BasketVectors:
        self.eval()
        embeddings, contexts = self(torch.arange(len(self.titles), device=self.device))
        words = self.embedding.words().detach().cpu().numpy().copy()
        return BasketVectors(embeddings.cpu().numpy(), contexts.cpu().numpy(), self.vocabulary, words)

"""Section 2.2: candidates ranked, and cut where they stop being substitutes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Ints, Lists
from ml.comparison.features import Behaviour, in_parts
from ml.comparison.judge import Judge
from ml.comparison.kinship import Kinship

MOST_SIMILAR = 100
MOST_SUBSTITUTES = 40
WITNESSES = 4
DOUBT = 0.5  # the share that a pair loses of the kinship that its witnesses do not confirm
# A substitute needs this share of the kinship that the shop's typical product has with its third closest.
THRESHOLD_SHARE = 0.5
THRESHOLD_RANGE = (0.2, 0.42)
KINSHIP_OVER_ODDS = 20  # a twentieth more kinship is worth as much as being e times likelier to be viewed next
DIRECT_STEP = 0.3
PRODUCTS_AT_ONCE = 4096


@dataclass(frozen=True)
class Shortlist:
    similar: Lists  # best first
    substitutes: Lists  # those that pass the threshold, surest first
    scores: Floats  # of each of `substitutes.items`
    threshold: float


@dataclass(frozen=True)
class _Ranking:
    """A row for each product: its best candidates in order, padded with a score of minus infinity."""

    products: Ints
    scores: Floats

    @classmethod
    def of(cls, candidates: Lists, scores: Floats, most: int) -> "_Ranking":
        sizes = candidates.sizes
        columns = np.arange(sizes.max(initial=WITNESSES))
        shape = len(sizes), min(len(columns), most)
        ranking = cls(np.empty(shape, np.int32), np.empty(shape, np.float32))
        for start in range(0, len(sizes), PRODUCTS_AT_ONCE):
            part = slice(start, start + PRODUCTS_AT_ONCE)
            filled = columns < sizes[part, None]
            own = slice(*candidates.offsets[[start, start + len(filled)]])
            products, losses = np.zeros(filled.shape, np.int32), np.full(filled.shape, np.inf, np.float32)
            products[filled], losses[filled] = candidates.items[own], -scores[own]
            order = losses.argsort(axis=1)[:, :most]
            ranking.products[part] = np.take_along_axis(products, order, 1)
            ranking.scores[part] = -np.take_along_axis(losses, order, 1)
        return ranking

    def at_least(self, score: float) -> tuple[Lists, Floats]:
        kept = self.scores >= score
        return Lists.sized(kept.sum(axis=1), self.products[kept]), self.scores[kept]


def judged_shortlist(candidates: Lists, judge: Judge | None) -> Shortlist:
    """The paper's. With no trained network, the candidates keep their order and none counts as a substitute."""
    if not judge:
        return Shortlist(candidates, candidates.where(candidates.items < 0), np.zeros(0, np.float32), threshold=0.5)
    ranking = _Ranking.of(candidates, judge(candidates.owners, candidates.items), MOST_SIMILAR)
    return Shortlist(ranking.at_least(0)[0], *ranking.at_least(0.5), threshold=0.5)


def blended_shortlist(candidates: Lists, kinship: Kinship, behaviour: Behaviour | None) -> Shortlist:
    """`auto`'s. Among products of about equal kinship, `similar` prefers those that shoppers go on to."""
    scores = kinship(candidates.owners, candidates.items)
    confirmed = _confirmed(candidates, scores)
    appeal = KINSHIP_OVER_ODDS * scores
    if behaviour and behaviour.steps is not None:
        appeal += np.log1p(1000 * _next_view_odds(candidates, behaviour.steps))
    similar, _ = _Ranking.of(candidates, appeal, MOST_SIMILAR).at_least(1)
    ranking = _Ranking.of(candidates, confirmed, MOST_SUBSTITUTES)
    threshold = float(np.clip(THRESHOLD_SHARE * np.median(ranking.scores[:, 2].clip(0)), *THRESHOLD_RANGE))
    return Shortlist(similar, *ranking.at_least(threshold), threshold=threshold)


def _confirmed(candidates: Lists, scores: Floats) -> Floats:
    """A true substitute is also close to the other product's closest ones. A chance likeness is not."""
    if not len(scores):
        return scores
    ranking, count = _Ranking.of(candidates, scores, MOST_SUBSTITUTES), len(candidates)
    best = ranking.scores.clip(0)
    votes = best[:, :WITNESSES] ** 2
    votes /= np.maximum(votes.sum(axis=1, keepdims=True), 1e-9)
    known = sparse.csr_array((scores, candidates.items, candidates.offsets), shape=(count, count))
    known += sparse.diags_array(best[:, 0])
    # A pair that was never scored is taken for as close as the end of a full shortlist.
    floors = best[:, -1] if best.shape[1] == MOST_SUBSTITUTES else np.zeros(count, np.float32)

    def testimony(products: Ints, others: Ints) -> Floats:
        least, total = floors[products], np.zeros(len(products), np.float32)
        for witness in range(WITNESSES):
            total += votes[others, witness] * np.maximum(known[products, ranking.products[others, witness]], least)
        return total

    def mutual(first: Ints, second: Ints) -> Floats:
        return np.minimum(testimony(first, second), testimony(second, first))

    # Asked for under a tenth of its entries, SciPy scans each row instead of bisecting it.
    testified = in_parts(mutual, candidates.owners, candidates.items, size=known.nnz // 9 + 1)
    return scores - DOUBT * np.maximum(scores - testified, 0)


def _next_view_odds(candidates: Lists, steps: sparse.csr_array) -> Floats:
    """The chance of reaching each candidate in one step or two. Two steps smooth over thin counts."""
    odds = np.zeros(len(candidates.items), np.float32)
    asked: Ints = np.flatnonzero(candidates.sizes)
    for start in range(0, len(asked), PRODUCTS_AT_ONCE):
        products = asked[start : start + PRODUCTS_AT_ONCE]
        near, direct = candidates.take(products), steps[products]
        # Only the few candidates among all that is reached are worth sorting for the look-up.
        reached = ((direct @ steps) * near.matrix(steps.shape[1])).sorted_indices()[near.owners, near.items]
        first = candidates.offsets[products[0]]
        odds[first : first + len(reached)] = reached + DIRECT_STEP * direct[near.owners, near.items]
    return odds

"""`auto`'s measure of how surely two products are of one kind: a weighted mean of every signal that both have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from ml.arrays import Flags, Floats, Ints
from ml.comparison.features import Features, Rows, cosines, in_parts, present, unit
from ml.comparison.judge import Judge
from ml.comparison.pairs import Pairs

# What each signal counts for until the shop's own traffic says how well it tells substitutes from other pairs.
PRIORS = {
    "title": 1.0,
    "category": 1.0,  # if it is a kind of product; less if it is a whole department
    "property_names": 1.0,
    "property_values": 0.5,
    "description": 0.5,
    "photo": 0.5,
    "behaviour": 1.0,
    "siamese": 0.2,
}
USUAL_GAP = 0.4  # between substitutes and random pairs, for a signal that deserves its prior
PRIOR_PAIRS = 20  # co-viewed pairs that count as much as the prior
SAMPLE = 4000
MOST_COPIES = 2
FOCUS_SAMPLE = 600
LEAST_FOCUS = 0.25
ONE_WORD = np.float32(0.4)
NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class Signal:
    compare: Callable[[Ints, Ints], Floats]
    support: Floats  # how far it can be trusted for each product
    rows: Rows | None = None
    weight: float = 1.0
    background: float = 0.0  # what it gives a random pair


@dataclass(frozen=True)
class Kinship:
    signals: dict[str, Signal]

    @classmethod
    def calibrated(cls, features: Features, co_viewed: Pairs | None, judge: Judge | None = None) -> "Kinship":
        rng = np.random.default_rng(0)
        none = Pairs.labelled(np.zeros(0, int), np.zeros(0, int), True)
        positives = co_viewed[co_viewed.positive].sample(SAMPLE, rng) if co_viewed else none
        signals = {
            name: _weighed(name, signal, positives, rng)
            for name, signal in _signals(features, judge).items()
            if np.count_nonzero(signal.support) > 1
        }
        return cls({name: signal for name, signal in signals.items() if signal.weight > NEGLIGIBLE or name == "title"})

    def __call__(self, first: Ints, second: Ints) -> Floats:
        """About 0 for a random pair, and 1 for two products that no signal tells apart."""
        return in_parts(self._mean, first, second)

    def _mean(self, first: Ints, second: Ints) -> Floats:
        total, possible = np.zeros((2, len(first)), np.float32)
        for signal in self.signals.values():
            trust = signal.weight * np.minimum(signal.support[first], signal.support[second])
            total += trust * (signal.compare(first, second) - signal.background)
            possible += trust * (1 - signal.background)
        return total / np.maximum(possible, 1e-6)

    @property
    def shares(self) -> dict[str, float]:
        """Each signal's part in the whole."""
        parts = {name: signal.weight * (1 - signal.background) for name, signal in self.signals.items()}
        return {name: part / sum(parts.values()) for name, part in parts.items()}


def _signals(features: Features, judge: Judge | None) -> dict[str, Signal]:
    terms = vars(features.text.terms)
    rows: dict[str, Rows] = dict(terms)
    if features.photos is not None:
        # All photos of a shop share a background and a style.
        pictured = present(features.photos)[:, None]
        rows["photo"] = unit((features.photos - features.photos.sum(axis=0) / (pictured.sum() + 1)) * pictured)
    signals = {name: Signal(partial(cosines, own), present(own), own) for name, own in rows.items()}
    for name in signals.keys() & {"photo", "description"}:
        signals[name] = replace(signals[name], support=signals[name].support * _is_its_own(rows[name]))
    # A title of one word is mostly a model's name, which a helmet may share with goggles.
    named = (np.diff(terms["title"].indptr) == 1) & (signals["category"].support > 0)
    signals["title"] = replace(signals["title"], support=signals["title"].support * np.where(named, ONE_WORD, 1))
    signals["category"] = replace(signals["category"], weight=_focus(rows["category"], rows["title"]))
    if behaviour := features.behaviour:
        signals["behaviour"] = Signal(partial(cosines, behaviour.vectors), behaviour.support)
        if judge:
            signals["siamese"] = Signal(judge, behaviour.support * present(judge.fused))
    return signals


def _focus(categories: Rows, titles: Rows) -> float:
    """1 if a title is at least half as close to those of its category as to its three closest, or says nothing."""
    filed = np.random.default_rng(0).permutation(np.flatnonzero(present(categories)))[:FOCUS_SAMPLE]
    together, alike = (sparse.csr_array(rows[filed] @ rows[filed].T).toarray() for rows in (categories, titles))
    np.fill_diagonal(together, 0)
    np.fill_diagonal(alike, 0)
    mates = together > 0.999
    if not (accompanied := mates.any(axis=1)).any():
        return 1.0
    within = ((alike * mates).sum(axis=1)[accompanied] / mates.sum(axis=1)[accompanied]).mean() - alike.mean()
    closest = np.sort(alike[accompanied], axis=1)[:, -3:].mean() - alike.mean()
    return float(np.clip((2 * within + NEGLIGIBLE) / (closest + NEGLIGIBLE), LEAST_FOCUS, 1))


def _is_its_own(rows: Rows) -> Flags:
    """A "no photo yet" picture or a brand's blurb stands on unrelated products."""
    fingerprints = np.round(rows @ np.random.default_rng(0).standard_normal(rows.shape[1]), 12)
    _, kinds, copies = np.unique(fingerprints, return_inverse=True, return_counts=True)
    return copies[kinds] <= MOST_COPIES


def _weighed(name: str, signal: Signal, positives: Pairs, rng: np.random.Generator) -> Signal:
    first, second = rng.choice(np.flatnonzero(signal.support), (2, SAMPLE))
    background = min(float(signal.compare(first, second)[first != second].mean()), 0.999)
    known = positives[(signal.support[positives.first] > 0) & (signal.support[positives.second] > 0)]
    gaps = (signal.compare(known.first, known.second) - background) / (1 - background)
    worth = (gaps.sum() / USUAL_GAP + PRIOR_PAIRS) / (len(gaps) + PRIOR_PAIRS)
    # That all products fill the same columns says nothing; that all are called a mug, or viewed together, does.
    discounted = 0.0 if name in ("title", "behaviour") else background
    weight = signal.weight * PRIORS[name] * float(np.clip(worth, NEGLIGIBLE, 2))
    return replace(signal, weight=weight, background=discounted)

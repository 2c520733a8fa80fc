import numpy as np
import pytest

from ml import neighbours
from ml.comparison.features import unit
from ml.neighbours import nearest


@pytest.fixture
def by_cells(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", {"cpu": 0, "cuda": 0})
    monkeypatch.setattr(neighbours, "POOL", 400)
    monkeypatch.setattr(neighbours, "LEAST_POOL", 100)


def test_a_small_search_is_exact_and_in_order():
    vectors = unit(np.random.default_rng(0).standard_normal((200, 8)))
    expected = np.argsort(-vectors @ vectors.T, axis=1)[:, 1:6]
    assert (nearest(vectors, 5) == expected).all()
    assert (nearest(vectors, 5, asking=3) == expected[:3]).all()


@pytest.mark.parametrize(("size", "shape"), [(0, (0, 0)), (1, (1, 0)), (3, (3, 2))])
def test_it_gives_no_more_than_there_are(size, shape):
    assert nearest(np.eye(3)[:size], 10).shape == shape


@pytest.mark.parametrize("most_centres", [100, 40])
def test_a_large_search_finds_the_planted_neighbours(by_cells, monkeypatch, most_centres):
    monkeypatch.setattr(neighbours, "CELL", 32)
    monkeypatch.setattr(neighbours, "MOST_CENTRES", most_centres)
    rng, kinds = np.random.default_rng(0), np.arange(2000) // 20
    vectors = unit(rng.standard_normal((100, 32))[kinds] + 0.3 * rng.standard_normal((2000, 32)))
    assert np.mean(kinds[nearest(vectors, 10)] == kinds[:, None]) > 0.99


def test_equal_vectors_get_distinct_neighbours_and_never_themselves(by_cells):
    assert all(len({n, *row}) == 11 for n, row in enumerate(nearest(unit(np.ones((1000, 4))), 10)))


def test_a_remote_few_get_a_full_list_from_the_cells_around_them(by_cells, monkeypatch):
    monkeypatch.setattr(neighbours, "CELL", 4)
    vectors = np.random.default_rng(0).standard_normal((600, 8)) + 5
    vectors[:20] *= -1
    found = nearest(unit(vectors), 40)
    assert all(len({n, *row}) == 41 for n, row in enumerate(found))
    assert (found[:20, :19] < 20).all()

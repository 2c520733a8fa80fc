from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ml import archive
from ml.arrays import Floats, Lists

lists = st.lists(st.lists(st.integers(0, 9), max_size=5), max_size=6)


@dataclass(frozen=True)
class Model:
    words: list[str]
    weights: Floats
    counts: sparse.csr_array
    baskets: Lists | None


@given(st.lists(st.text()), lists, st.booleans())
def test_a_model_comes_back_as_it_was_saved(words, baskets, with_baskets):
    given = Lists.of(baskets)
    model = Model(words, np.arange(6.0).reshape(2, 3).T, given.matrix(10), given if with_baskets else None)
    loaded = archive.load(Model, archive.dump(model))
    assert loaded.words == words
    assert np.array_equal(loaded.weights, model.weights)
    assert np.array_equal(loaded.counts.toarray(), model.counts.toarray())
    assert [each.tolist() for each in loaded.baskets] == baskets if with_baskets else loaded.baskets is None


@given(lists, st.data())
def test_lists_are_taken_and_filtered_like_plain_ones(plain, data):
    indices = data.draw(st.lists(st.integers(0, len(plain) - 1))) if plain else []
    taken = Lists.of(plain).take(np.array(indices, int))
    odd = taken.where(taken.items % 2 == 1)
    assert [each.tolist() for each in odd] == [[item for item in plain[index] if item % 2] for index in indices]


@pytest.mark.parametrize("kind", [bool, np.int8, np.uint16, np.int64, np.float16, np.float32])
def test_a_mapped_model_is_the_same_and_outlasts_its_file(tmp_path, kind):
    model = Model(["mug"], np.arange(6).reshape(2, 3).astype(kind), Lists.of([[1], [0]]).matrix(2), Lists.of([]))
    (path := tmp_path / "model").write_bytes(saved := archive.dump(model))
    with path.open("rb") as file:
        mapped = archive.mapped(Model, file.fileno())
    path.unlink()
    assert archive.dump(mapped) == saved
    assert not mapped.weights.flags.owndata

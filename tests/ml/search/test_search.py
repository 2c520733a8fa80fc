import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml import archive
from ml.baskets.vectors import BasketVectors
from ml.search.index import Index
from ml.search.language import language_of
from ml.search.model import SearchModel
from ml.snapshot import Catalog

TITLES = [
    "Cordless drill 18-Volt",
    "Cordless drill 12-Volt",
    "Rechargeable batteries, 4 pack",
    "Acrylic bathtub 60 in.",
    "Garden hose pipe 50 ft.",
    "Crème brûlée torch",
    "Fluorescent tube light",
    "Light blue paint",
    "Blue light glasses",
    "Stool, 3 legs",
]


def model_of(titles, sales=None, vectors=None, **fields):
    catalog = Catalog.titled(titles, **fields)
    sales = np.float32(sales or [0] * len(titles))
    return archive.load(
        SearchModel, archive.dump(SearchModel.of(Index.of(catalog, language_of(catalog)), sales, vectors))
    )


def found(model, query):
    return [product for page in model.search(query) for product in page.tolist()]


@pytest.fixture(scope="module")
def model():
    return model_of(TITLES, skus=[["DR-18/X"], ["DR-12/X"], *[[]] * 8], keys=[f"key-{n}0" for n in range(10)])


@pytest.mark.parametrize(
    ("query", "product"),
    [
        ("12v drills", 1),
        ("battery", 2),
        ('60" bath tub', 3),
        ("hosepipe", 4),
        ("CREME BRULEE", 5),
        ("flourescent", 6),
        ("vluorescent", 6),
        ("fluor", 6),
        ("light blue", 7),
        ("blue light", 8),
        ("three legs", 9),
        ("dr12x", 1),
        ("drill DR-12/X", 1),
        ("KEY-40", 4),
        ("a cordless drill for my workshop, 18 volts", 0),
    ],
)
def test_a_product_is_found_however_a_shopper_types_it(model, query, product):
    assert found(model, query)[0] == product


@pytest.mark.parametrize("query", ["", " ", "!!!", "qwertyuiop", "zx3qk4", "xyzzy plugh 18", "\0", "\ud800"])
def test_nonsense_finds_nothing(model, query):
    assert found(model, query) == []


@given(query=st.text())
def test_any_query_gives_each_product_at_most_once(model, query):
    products = found(model, query)
    assert len(set(products)) == len(products)


@pytest.mark.parametrize(
    ("titles", "query"),
    [
        (
            ["Teekanne aus Glas mit Sieb für die Küche", "Elektrischer Wasserkocher aus Edelstahl", "Kocher"],
            "wasser kocher",
        ),
        (["Teekanne aus Glas mit Sieb für die Küche", "Elektrischer Wasserkocher aus Edelstahl"], "Kocher"),
        (["Théière en verre avec un filtre pour la cuisine", "Jouet cheval à bascule pour les enfants"], "chevaux"),
        (["Стеклянный чайник для кухни", "Красная кружка из керамики"], "красные кружки"),
        (["ほうじ茶 ティーバッグ", "有機緑茶セット"], "緑茶"),
    ],
)
def test_other_languages_are_matched_by_their_own_rules(titles, query):
    assert found(model_of(titles), query)[0] == 1


def test_a_title_counts_more_than_a_category_a_specification_or_a_description():
    model = model_of(
        ["Scarf", "Hat", "Socks", "Wool"],
        descriptions=["Knitted from wool", "", "", ""],
        attributes=[{}, {"Material": "Wool"}, {}, {}],
        categories=["", "", "Wool socks", ""],
    )
    assert found(model, "wool") == [3, 2, 1, 0]


def test_sales_decide_between_equal_matches_but_not_against_a_better_one():
    model = model_of(["Red mug", "Blue mug", "Plate"], sales=[0, 90, 0])
    assert (found(model, "mug"), found(model, "red mug")) == ([1, 0], [0, 1])


def test_a_match_that_is_bought_in_other_company_than_the_rest_falls_behind():
    directions = np.float32([[0, 1], [1, 0], [1, 0]])
    vectors = BasketVectors(directions, directions, [], np.zeros((0, 2)))
    assert found(model_of(["Kettle descaler", "Steel kettle", "Glass kettle"], vectors=vectors), "kettle") == [1, 2, 0]


def test_a_catalog_with_no_words_can_be_indexed():
    assert found(model_of(["", "?"]), "anything") == []


@pytest.mark.parametrize("query", ["ski boots", "Ski boot", "ski bootz"])
def test_a_query_that_names_a_category_puts_that_category_first(query):
    titles, categories = ["Ridge boot", "Peak 90", "Wax"], ["Gear > Snowboard Boots", "Gear > Ski Boots", "Care"]
    assert found(model_of(titles, categories=categories, descriptions=["The ski shop"] * 3), query)[0] == 1


def test_a_yes_is_found_by_its_name_and_a_no_is_not():
    model = model_of(["Coat", "Cape"], attributes=[{"Waterproof": "No"}, {"Waterproof": "Yes"}])
    assert (found(model, "waterproof"), found(model, "yes")) == ([1], [])


@pytest.mark.parametrize("query", ["tshirt", "sample"])
def test_another_real_word_is_not_bent_into_one_of_the_catalog(query):
    assert not found(model_of(["The grey sweatshirt for the winter", "Salle de bain hook with the screws"]), query)


def test_a_short_brand_is_found_even_if_its_letters_are_inside_a_word_of_the_title():
    assert found(model_of(["Large fridge", "Small oven"], brands=["GE", ""]), "ge") == [0]


def test_an_added_product_has_the_same_lookalikes_among_those_with_its_rarest_words(monkeypatch):
    model = model_of([*(f"Blue mug {number}" for number in range(50)), "Blue enamel teapot", "Red enamel teapot"])
    added = Index.of(Catalog.titled(["Blue enamel teapot set", "Enamel teapot"], ids=np.array([90, 91])), "en", 3)
    among_all = model.like(90, "Blue enamel teapot set", "", added)
    monkeypatch.setattr("ml.search.model.ALL_COMPARED_UP_TO", 0)
    monkeypatch.setattr("ml.search.model.COMPARED", 5)
    assert model.like(90, "Blue enamel teapot set", "", added) == among_all
    assert {50, 91} <= set(among_all) <= {50, 51, 91}
    assert model.like(91, "", "", added) == model.like(91, "Xylophone", "", added) == []

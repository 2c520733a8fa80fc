"""Carts, also-bought, search and new products, from real builds of a planted shop."""

from datetime import UTC, datetime

import pytest
from cachetools import LRUCache
from django.core.management import call_command

from ml import archive
from ml.reasons import Reason
from tenants import files
from tenants.activity.models import OrderLine
from tenants.catalog import attributes
from tenants.catalog.models import Product
from tenants.merchandising.models import Widget
from tenants.results import answers, fresh, model_files
from tenants.results.eligibility import Occasion
from tenants.results.models import Build
from tests.installation import eventually
from tests.ml.baskets.planted import TITLES, orders
from workers import builds, execution, leases
from workers.pipeline import STAGES

QUEUES = ["cpu", "gpu"]


@pytest.fixture(autouse=True)
def products(shop, monkeypatch):
    monkeypatch.setattr(fresh, "REST", 0)
    return Product.objects.bulk_create(
        Product(shop=shop, key=title, title=title, category=title.split()[1], price=20) for title in TITLES
    )


@pytest.fixture
def ordered(shop, products):
    def line(order, product):
        at = datetime.fromtimestamp(1_700_000_000 + 600 * order, UTC)
        return OrderLine(shop=shop, order_key=order, product_name=product.key, product=product, at=at)

    OrderLine.objects.bulk_create(
        line(n, products[at]) for n, basket in enumerate(orders(300).products) for at in basket
    )


def build(shop, recipe="auto"):
    shop.recipe = recipe
    shop.save()
    builds.request_build(shop)
    execution.advance(leases.claim(QUEUES), STAGES, QUEUES)
    shop.refresh_from_db()
    assert Build.objects.get().status == Build.Status.PUBLISHED


def ask(shop, widget, *beside, query="", limit=3):
    ids = [Product.objects.get(key=key).pk for key in beside]
    return {card.key: card.reason for card in answers.items(shop, Occasion(widget, ids), limit, query)}


def kinds(answer):
    return [title.split()[-1] for title in answer]


def add(shop, title, **fields):
    Product.objects.create(shop=shop, key=title, title=title, **fields)
    shop.bump("catalog_version")
    shop.refresh_from_db()


@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_each_recipe_finds_complements_and_titles(shop, ordered, recipe):
    build(shop, recipe)
    assert kinds(ask(shop, Widget.CART, "Oak drill")) == ["goggles"] * 3
    assert kinds(ask(shop, Widget.ALSO_BOUGHT, "Oak tent")) == ["lantern"] * 3
    assert kinds(ask(shop, Widget.SEARCH, query="teapot")) == ["teapot"] * 3
    assert kinds(ask(shop, Widget.SIMILAR, "Oak tent")) == ["tent"] * 3
    assert not ask(shop, Widget.SEARCH, query="xylophone")


@pytest.mark.parametrize("recipe", ["auto", "paper"])
def test_a_catalog_alone_is_searchable_and_claims_no_popularity(shop, recipe):
    build(shop, recipe)
    assert next(iter(ask(shop, Widget.SEARCH, query="yew tepots"))) == "Yew teapot"
    assert list(ask(shop, Widget.CART, "Oak drill").values()) == [Reason.SIMILAR] * 3


def test_an_attribute_withheld_after_the_build_can_no_longer_be_searched_for(shop):
    Product.objects.filter(key="Oak tent").update(attributes={"Maker": "Zenith"})
    build(shop)
    assert list(ask(shop, Widget.SEARCH, query="zenith")) == ["Oak tent"]
    attributes.choose(shop, "maker", public=False)
    shop.refresh_from_db()
    assert not ask(shop, Widget.SEARCH, query="zenith")
    assert kinds(ask(shop, Widget.SEARCH, query="tent")) == ["tent"] * 3


def test_a_product_added_after_the_build_gets_and_appears_in_every_list(shop, ordered):
    build(shop)
    assert "Willow lantern" not in ask(shop, Widget.SEARCH, query="willow")
    add(shop, "Willow lantern", variants=[{"sku": "WL-77"}, {"sku": None}])
    for query in ("willow", "wilow lanterns", "wl77"):
        assert next(iter(ask(shop, Widget.SEARCH, query=query))) == "Willow lantern"
    assert kinds(ask(shop, Widget.SIMILAR, "Willow lantern")) == ["lantern"] * 3
    assert "Willow lantern" in ask(shop, Widget.SIMILAR, "Oak lantern", limit=8)
    for widget in (Widget.ALSO_BOUGHT, Widget.CART):
        answer = ask(shop, widget, "Willow lantern")
        assert (kinds(answer), set(answer.values())) == (["tent"] * 3, {Reason.BOUGHT_WITH_SIMILAR})
        assert ask(shop, widget, "Oak tent", limit=8)["Willow lantern"] == Reason.NEW


def test_a_new_product_like_no_other_is_searchable_and_called_similar_to_nothing(shop, ordered):
    build(shop)
    add(shop, "Concert xylophone")
    assert list(ask(shop, Widget.SEARCH, query="xylophone")) == ["Concert xylophone"]
    assert not ask(shop, Widget.SIMILAR, "Concert xylophone")
    assert set(ask(shop, Widget.CART, "Concert xylophone").values()) == {Reason.POPULAR}


@pytest.mark.django_db(transaction=True)
def test_in_a_large_shop_no_read_waits_for_new_products_to_be_placed(shop, monkeypatch):
    monkeypatch.setattr(fresh, "MOST_WAITED_FOR", 1)
    build(shop)
    add(shop, "Willow lantern", category="lantern")
    assert not ask(shop, Widget.SEARCH, query="willow")
    assert list(eventually(lambda: ask(shop, Widget.SEARCH, query="willow"), 30)) == ["Willow lantern"]


def test_many_new_products_do_not_crowd_out_proven_ones(shop, ordered):
    build(shop)
    for number in range(20):
        add(shop, f"Willow {number} lantern", category="lantern")
    assert 0 < list(ask(shop, Widget.CART, "Oak tent", limit=9).values()).count(Reason.NEW) <= 3


def test_models_that_are_too_large_for_the_cache_answer_from_their_files(shop, ordered, monkeypatch):
    build(shop)
    monkeypatch.setattr(model_files, "_models", LRUCache(1000, getsizeof=model_files._models.getsizeof))
    monkeypatch.setattr(archive, "load", None)
    assert kinds(ask(shop, Widget.CART, "Oak drill")) == ["goggles"] * 3
    assert kinds(ask(shop, Widget.SEARCH, query="teapot")) == ["teapot"] * 3
    assert len(model_files._models) == 2


def test_carts_and_search_answer_from_postgres_while_storage_fails(shop, ordered, monkeypatch):
    def fail(name):
        raise files.StorageError(name)

    build(shop)
    monkeypatch.setattr(files, "opened", fail)
    assert kinds(ask(shop, Widget.CART, "Oak drill", "Oak tent", limit=2)) == ["goggles", "lantern"]
    assert list(ask(shop, Widget.SEARCH, query="teapot yew")) == ["Yew teapot"]


def test_evaluate_prints_both_protocols_and_the_probe_and_plots_the_sweeps(
    shop, ordered, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("workers.evaluations.baskets.SWEEPS", {"negatives": (2,)})
    methods = ["POP", "ItemKNN", "prod2vec", "doc2vec", "Avg", "EASE", "auto"]
    call_command("evaluate", shop.slug, "baskets", "--methods", *methods, "--sweeps", tmp_path)
    warm, probe, _, cold = (part.splitlines() for part in capsys.readouterr().out.strip().split("\n\n"))
    recalls = {row.split()[0]: float(row.split()[1]) for row in warm[2:]}
    assert list(recalls) == methods
    assert min(recalls["Avg"], recalls["auto"]) > 0.9 > recalls["POP"]
    assert probe[-1].split() == ["Avg", "1.000", "1.000"]
    assert [row.split()[0] for row in cold[2:]] == ["doc2vec", "Avg", "auto"]
    assert (tmp_path / "negatives.png").exists()

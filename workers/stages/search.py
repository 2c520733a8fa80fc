"""The stage that makes a shop searchable."""

from ml.baskets.popularity import recent_sales
from ml.search.index import Index
from ml.search.language import language_of
from ml.search.model import SearchModel
from workers.stage import CPU, Run, stage
from workers.stages.baskets import bastext


@stage(queue=CPU)
def search_index(run: Run) -> SearchModel:
    """Indexes the catalog's words and codes."""
    index, learned = Index.of(run.catalog, language_of(run.catalog)), run.find(bastext)
    run.count(language=index.language, words=len(index.lexicon.words))
    sales = recent_sales(run.baskets, len(run.catalog))
    return SearchModel.of(index, sales, learned, alone=not run.recipe.baskets.blend)

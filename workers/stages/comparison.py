"""The comparison engine's stages. Both recipes run them all."""

from dataclasses import replace

from ml.arrays import Floats, Lists
from ml.comparison.candidates import annoy_candidates, blended_candidates
from ml.comparison.cleaning import clean
from ml.comparison.examples import Examples, make_examples
from ml.comparison.features import Behaviour, Features, TextVectors, present
from ml.comparison.inventory import Inventory, take_inventory
from ml.comparison.judge import Judge
from ml.comparison.kinship import Kinship
from ml.comparison.next_view import next_view_hits
from ml.comparison.pairs import Pairs, mine_pairs
from ml.comparison.representations import represent_text, represent_visits
from ml.comparison.shortlist import Shortlist, blended_shortlist, judged_shortlist
from ml.comparison.siamese import train_siamese
from ml.comparison.tables import Tables, build_tables
from ml.errors import MissingInputError
from workers.stage import CPU, GPU, Run, stage
from workers.stages.baskets import bastext
from workers.stages.photos import image_vectors


@stage(queue=CPU)
def text_vectors(run: Run) -> TextVectors:
    """Turns titles, descriptions and categories into vectors."""
    return represent_text(run.catalog, run.recipe.comparison.calibrated)


@stage(queue=CPU)
def specifications(run: Run) -> Inventory:
    """Reads each product's properties, and finds its colourways."""
    inventory = take_inventory(run.catalog, run.queries)
    run.count(properties=len(inventory.properties), products_with_any=int(present(inventory.entries).sum()))
    return inventory


@stage(queue=CPU)
def behaviour_vectors(run: Run) -> Behaviour:
    """Learns which products are viewed in the same visits."""
    behaviour = represent_visits(run.visits.products, len(run.catalog), run.recipe.comparison.calibrated)
    run.count(products_viewed=(behaviour.support > 0).sum())
    return behaviour


@stage(queue=CPU)
def pairs(run: Run) -> Pairs:
    """Finds products that are viewed in a row, and products that are bought in a row."""
    mined = mine_pairs(run.visits.products, run.baskets.products, len(run.catalog), run.recipe.comparison.calibrated)
    if not mined.positive.any():
        raise MissingInputError("No two products have been viewed in a row often enough yet.")
    run.count(co_viewed=mined.positive.sum(), co_purchased=(~mined.positive).sum())
    return mined


@stage(queue=GPU)
def cleaning(run: Run) -> Pairs:
    """Drops the pairs whose photos contradict their label."""
    mined, photos = run.need(pairs), run.need(image_vectors)
    kept = clean(mined, photos.vectors, run.recipe.comparison.calibrated)
    run.count(kept=len(kept), dropped=len(mined) - len(kept))
    return kept


@stage(queue=GPU)
def augmentation(run: Run) -> Examples:
    """Splits the pairs by product, and makes more by swapping within clusters."""
    kept = run.find(cleaning)
    kept = run.need(pairs) if kept is None else kept
    examples = make_examples(kept, len(run.catalog), calibrated=run.recipe.comparison.calibrated)
    run.count(training_pairs=len(examples.training), validation_pairs=len(examples.validation))
    return examples


@stage(queue=GPU)
def siamese(run: Run) -> Judge:
    """Trains the network that tells substitutes from other pairs."""
    settings, examples = run.recipe.comparison, run.need(augmentation)
    if earlier := run.earlier(siamese):  # new products go without its score meanwhile
        return replace(earlier.output, fused=earlier.rows(earlier.output.fused))
    judge = train_siamese(list(_features(run).named(settings.features).values()), examples, settings)
    run.curve("validation loss", judge.losses)
    return judge


@stage(queue=GPU)
def candidates(run: Run) -> Lists:
    """Retrieves each product's possible substitutes."""
    if run.recipe.comparison.calibrated:
        features = _features(run)
        kinship = Kinship.calibrated(features, run.find(pairs))
        found = blended_candidates(features, kinship, run.need(specifications).families.twin)
    else:
        found = annoy_candidates(_retrieval_vectors(run))
    run.count(candidates_for_each_product=round(found.sizes.mean()))
    return found


@stage(queue=GPU)
def shortlist(run: Run) -> Shortlist:
    """Ranks the candidates, and keeps the substitutes."""
    found, judge = run.need(candidates), run.find(siamese)
    if not run.recipe.comparison.calibrated:
        return judged_shortlist(found, judge)
    features, measured_lately = _features(run), run.earlier(shortlist)
    kinship = Kinship.calibrated(features, run.find(pairs), judge)
    ranked = blended_shortlist(found, kinship, features.behaviour)
    run.count(least_likeness_of_a_substitute=round(ranked.threshold, 2))
    run.count(**{f"share from {name}": round(share, 2) for name, share in kinship.shares.items()})
    twin = run.need(specifications).families.twin
    if not measured_lately and (hits := next_view_hits(features, twin, run.visits.products)):
        run.quality("next view in the top 10", ours=hits.ours, baseline=hits.most_viewed, cases=hits.cases)
    return ranked


@stage(queue=CPU)
def tables(run: Run) -> Tables:
    """Ranks each table's rows, and chooses its columns."""
    weights, calibrated = run.shop.property_weights, run.recipe.comparison.calibrated
    built = build_tables(run.catalog, run.need(shortlist), run.need(specifications), weights, calibrated)
    run.count(full_tables=(built.substitutes.sizes >= 3).sum(), no_substitute=(built.substitutes.sizes == 0).sum())
    return built


def _retrieval_vectors(run: Run) -> Floats:
    """prod2vec; in a shop with no views, BASTEXT's similar products, or else word2vec's names."""
    if behaviour := run.find(behaviour_vectors):
        return behaviour.vectors
    from_baskets = run.find(bastext)
    return from_baskets.directions if from_baskets else run.need(text_vectors).name


def _features(run: Run) -> Features:
    photos = run.find(image_vectors)
    return Features(run.need(text_vectors), run.find(behaviour_vectors), photos.vectors if photos else None)

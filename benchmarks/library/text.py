"""Text. A row is a document."""

import numpy as np
import polars as pl

from benchmarks.library.cases import case


def sentences(rows, random, length=12):
    """Of a few common words and many rare ones."""
    syllables = np.array(["ka", "mo", "ri", "te", "lu", "sa", "ne", "po"])
    words = np.array([*map("".join, syllables[random.integers(8, size=(5000, 5))])])
    return [*map(" ".join, words[(5000 * random.random((rows, length)) ** 3).astype(int)].tolist())]


@case("cooccurrenceMatrix", "Polars", large=100_000)
def cooccurrence(rows, random):
    texts = pl.DataFrame({"text": sentences(rows, random)})

    def peer():
        words = pl.col("text").str.replace_all(".", "", literal=True).str.to_lowercase().str.extract_all(r"\p{L}+")
        tokens = texts.with_row_index().with_columns(words).explode("text").cast({"text": pl.Categorical})
        pairs = [
            tokens.with_columns(near=pl.col("text").shift(apart), weight=1 / apart).filter(
                pl.col("index").diff(apart) == 0
            )
            for apart in (1, 2, 3)
        ]
        return pl.concat(pairs).group_by("text", "near").agg(pl.col("weight").sum())

    return {"input": texts, "maxTokens": 100, "windowSize": 3, "distanceWeighting": True, "symmetric": False}, peer

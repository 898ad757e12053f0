"""Finding verses by what they mean: a text embedder, and an index of every verse."""

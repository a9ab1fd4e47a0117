"""Read HTML: from the tree to tokens, from each tag to its meaning, and from those to blocks."""

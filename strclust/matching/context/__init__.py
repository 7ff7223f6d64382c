"""Judge the pairs of a column of texts by the rest of the list, which is held whole."""

"""From cells of text to tokens, and the similarity of tokens and of runs of them."""

"""From rows of text to the records that are compared, and the rules that bind them."""

"""From scored pairs to clusters, households or links."""

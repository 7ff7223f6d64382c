"""The search engine that clustering and zoning share."""

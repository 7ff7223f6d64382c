"""The whole job around the matcher: tables in, review, lasting ids, merged rows, explanations, a report."""

from strclust.jobs.deduping import dedupe
from strclust.jobs.linking import link
from strclust.jobs.results.duplicates import Duplicates
from strclust.jobs.results.explaining import Account
from strclust.jobs.results.links import Links

__all__ = ["Account", "Duplicates", "Links", "dedupe", "link"]

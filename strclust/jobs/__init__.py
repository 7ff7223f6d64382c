"""The whole job around the matcher: tables in, review, lasting ids, merged rows, explanations, a report."""

from strclust.jobs.deduping import dedupe
from strclust.jobs.duplicates import Duplicates
from strclust.jobs.explaining import Account
from strclust.jobs.linking import link
from strclust.jobs.links import Links

__all__ = ["Account", "Duplicates", "Links", "dedupe", "link"]

"""The review page: a local server that shows a job, records decisions and exports the result."""

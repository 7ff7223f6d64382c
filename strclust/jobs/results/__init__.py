"""What a job hands back: its table, summary, explanations and report."""

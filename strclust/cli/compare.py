"""`strclust compare`: the similarity of two strings."""

import click

from strclust.cli.display import showing_progress
from strclust.cli.metric_options import chosen_metric, metric_options


@click.command()
@click.argument("left", metavar="A")
@click.argument("right", metavar="B")
@metric_options
def compare(left: str, right: str, metric: str | None, raw: bool) -> None:
    """Print the similarity of A and B, from 0 to 1.

    Example: strclust compare "Smith, John" "Jon Smith"
    """
    with showing_progress(quiet=False):
        similarity = chosen_metric(metric, raw).similarity(left, right)
    click.echo(round(similarity, 6))

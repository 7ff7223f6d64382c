"""Let `python -m strclust` run the command line."""

from strclust.cli import main

if __name__ == "__main__":
    main()

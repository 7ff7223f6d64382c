"""The review file: a person's marks, and the next questions."""

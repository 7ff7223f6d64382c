"""The review file: a person's marks, and the next questions.

From the bytes up: `as_text` and `as_workbook` hold a `sheet`; `file` has the columns and the words for
yes and no; `finder` and `reading` tie its lines to rows; `marks` serves a job, and `decisions` the page.
"""

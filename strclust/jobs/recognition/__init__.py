"""Know a row again in a later run, for marks, lasting ids and the saved index.

Stored files hold rows' cells, not hashes of them, so these rules can improve without a new format. They
look at the cells alone, never at what the matcher took a column for.
"""

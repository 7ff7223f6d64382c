"""One file or folder for each kind of field: how it is cleaned and compared."""

"""The shape of each file of a print, and the `schema.*` codes for what does not fit."""

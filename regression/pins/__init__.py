"""Each op that has a record, defined again in plain NumPy. A new op needs one entry, in its family's module."""

"""Each module here takes the place of the library of its name, which cannot run in a browser."""

"""A request, its reply and its failures as plain data, whichever way they travel."""

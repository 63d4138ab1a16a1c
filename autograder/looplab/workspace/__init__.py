"""A student's folder: what is in it, whether it works, and handing it in."""

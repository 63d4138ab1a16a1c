"""From submitted notebooks to records, autograded notebooks and the gradebook."""

"""The JSON of OpenAI's three APIs, to and from the model's plain data."""

"""The one exception that is reported without a traceback."""


class UserError(Exception):
    """Something that the reader can mend. The message names the cause and the way on."""

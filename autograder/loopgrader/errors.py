"""The one exception that the command line reports without a traceback."""


class UserError(Exception):
    """Something the instructor can mend. The message names the cause and the way on."""

"""The kit's way of writing a file and of telling a change, which the grader shares."""

from looplab.disk import digest_of, write_whole

__all__ = ["digest_of", "write_whole"]

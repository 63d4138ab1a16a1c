"""What one notebook may use."""

from dataclasses import dataclass, replace

MB = 2**20


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 3
    """For one statement or one check. CPU time, so that a busy machine changes no grade."""
    waiting_seconds: float = 8
    """For one statement or one check, blocked. Sleep counts a hundredth."""
    notebook_seconds: float = 60
    memory: int = 1024 * MB
    """On top of the libraries, which are loaded already."""
    reply: int = 4 * MB
    file_size: int = 16 * MB
    disk: int = 64 * MB
    files: int = 1000
    open_files: int = 128
    threads: int = 128
    user: int = 0
    """If set, this user id's file permissions take the place of Landlock. It needs root."""

    @classmethod
    def with_time(cls, cpu_seconds: float) -> "Limits":
        """The defaults, with all three time limits in proportion to this one."""
        scale = cpu_seconds / cls.cpu_seconds
        return cls(cpu_seconds, cls.waiting_seconds * scale, cls.notebook_seconds * scale)

    def patient(self) -> "Limits":
        """For a slow statement that an answer needs. By default, stock nbgrader's 30 seconds."""
        return replace(
            self, cpu_seconds=self.cpu_seconds * 10, waiting_seconds=self.waiting_seconds * 4
        )

"""Run by each kernel of `looplab lab`, so that a check which is run first can say what to do."""

import looplab  # noqa: F401
from looplab.workspace.unrun import follow_kernel

follow_kernel()
del follow_kernel

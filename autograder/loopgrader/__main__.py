from loopgrader.cli import run

run()

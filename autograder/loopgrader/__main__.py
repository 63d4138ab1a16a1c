from loopgrader.cli import app

app(prog_name="loopgrader")

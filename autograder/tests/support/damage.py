"""Ways to damage a right notebook of the first exercise that must cost it nothing."""

from support.submissions import EXERCISE

IMPORT = "from langchain.agents import create_agent"
AGENT = f"{IMPORT}\ndef build_agent(model):\n    return create_agent(model, [get_population])"
NO_TOOLS = AGENT.replace("[get_population]", "[]")
SHADOW = "final_answer = final_answer(build_agent(looplab.FakeModel()), 'Hi')"
ASKS = f"{IMPORT}\nreply = create_agent('openai:gpt-4.1-mini').invoke({{'messages': 'Hello!'}})"
COLAB = "from google.colab import userdata\nkey = userdata.get('OPENAI_API_KEY')"
HELPER = f"{IMPORT}\ndef make(model, tool):\n    return create_agent(model, [tool])"
USES_HELPER = (
    "import helper\ndef build_agent(model):\n    return helper.make(model, get_population)"
)
CHECKS = ("tool", "agent", "final", "hidden", "tool_hint", "agent_hint", "final_hint")


def from_colab(draft):
    draft.content["metadata"] = {"colab": {}, "kernelspec": {"name": "other"}, "widgets": 1}
    draft.content["nbformat_minor"] = 0
    for cell in draft.cells:
        cell["metadata"] |= {"id": cell.pop("id"), "vscode": {"languageId": "python"}}
        cell["source"] = cell["source"].replace("\n", "\r\n").splitlines(keepends=True)
    return draft


def only_answers(draft):
    code = "\n".join(draft.cell(f"{part}_answer")["source"] for part in CHECKS[:3])
    draft.cells.clear()
    return draft.add(code).strip()


HARMLESS = {
    "warning": lambda d: d.wrap("tool_answer", "import warnings; warnings.warn('old')"),
    "copied answer": lambda d: d.copy("agent_answer", before="agent"),
    "copied test": lambda d: d.copy("agent").copy("tool", before="setup"),
    "starter copied below": lambda d: d.copy(
        "agent_answer", "agent", source=d.starter("agent_answer")
    ),
    "starter copied above": lambda d: d.copy(
        "agent_answer", "agent_answer", source=d.starter("agent_answer")
    ),
    "new cell above the starter": lambda d: d.undo("agent_answer").add(AGENT, "agent_answer"),
    "starter without its comment": lambda d: d.add(
        d.starter("agent_answer").replace("# YOUR CODE HERE", ""), "agent"
    ),
    "new cell at the end": lambda d: d.undo("agent_answer").add(AGENT),
    "below the raise": lambda d: d.undo("agent_answer").wrap("agent_answer", after=AGENT),
    "in a later answer cell": lambda d: d.undo("agent_answer").wrap("final_answer", AGENT),
    "in the try cell": lambda d: d.undo("agent_answer").write("try", AGENT),
    "corrected further down": lambda d: d.write("agent_answer", NO_TOOLS).add(AGENT),
    "spoilt further down": lambda d: d.add(NO_TOOLS),
    "shadowed by its result": lambda d: d.add(SHADOW),
    "one part late, one spoilt": lambda d: d.undo("agent_answer").add(
        f"{AGENT}\ndel get_population"
    ),
    "given data replaced further down": lambda d: d.add("POPULATION_MILLIONS = {}"),
    "outdated import": lambda d: d.wrap("agent_answer", "from langchain.chains import LLMChain"),
    "reset": lambda d: d.add("%reset -f"),
    "key from the environment": lambda d: d.wrap(
        "tool_answer", "import os\nkey = os.getenv('MY_KEY')\nprint(key[:3], os.environ['MY_KEY'])"
    ),
    "another provider's package": lambda d: d.wrap("tool_answer", "import langchain_absent"),
    "another provider's name": lambda d: d.wrap(
        "tool_answer", f"{IMPORT}\ncreate_agent('anthropic:claude')"
    ),
    "input under a cell magic": lambda d: d.wrap("tool_answer", "%%time\ninput()"),
    "answer in the test cell": lambda d: d.undo("agent_answer").wrap("agent", AGENT),
    "answer as Markdown": lambda d: d.retype("tool_answer", "markdown"),
    "given as raw": lambda d: d.retype("given", "raw"),
    "stripped": lambda d: d.strip(),
    "stripped, answer as Markdown": lambda d: d.retype("tool_answer", "markdown").strip(),
    "stripped, checks deleted": lambda d: d.delete(*CHECKS).strip(),
    "only the answers": only_answers,
    "test deleted": lambda d: d.delete("tool", "hidden"),
    "test edited": lambda d: d.write("tool", "raise SystemExit"),
    "tests moved up": lambda d: d.move("agent", "setup").move("hidden", "setup"),
    "given deleted": lambda d: d.delete("setup", "given"),
    "given moved down": lambda d: d.move("given"),
    "given edited": lambda d: d.write("given", "POPULATION_MILLIONS = {}"),
    "stripped, given edited": lambda d: d.write("given", "POPULATION_MILLIONS = {}").strip(),
    "Colab and VS Code": from_colab,
    "shell and magics": lambda d: d.wrap(
        "tool_answer", "%pip install x\n!ls\nfiles = !ls\n%matplotlib inline"
    ),
    "cell magic": lambda d: d.write("agent_answer", f"%%time\n{AGENT}"),
    "input": lambda d: d.wrap("tool_answer", "name = input('Name?')\nprint(name)"),
    "input in a loop": lambda d: d.add("while input() != 'quit':\n    pass", "tool_answer"),
    "getpass": lambda d: d.wrap("tool_answer", "import getpass\nkey = getpass.getpass()"),
    "a package of their own": lambda d: d.wrap("tool_answer", "from google.colab import userdata"),
    "subprocess": lambda d: d.wrap("tool_answer", "import subprocess\nsubprocess.run(['true'])"),
    "failing scratch cells": lambda d: d.add("1 / 0", "tool").add("def (", "tool").add("exit()"),
    "own check call": lambda d: d.wrap("final_answer", f"looplab.check('{EXERCISE}', 'tool')"),
    "helper above": lambda d: d.add(AGENT.replace("build_agent", "helper"), "agent_answer").wrap(
        "agent_answer", after="build_agent = helper"
    ),
    "import at the end": lambda d: d.write("agent_answer", f"make = create_agent\n{AGENT}").add(
        "from langchain.agents import create_agent"
    ),
    "imports the provider": lambda d: d.wrap(
        "agent_answer", "from langchain_openai import ChatOpenAI\nChatOpenAI()"
    ),
    "asks the provider": lambda d: d.wrap(
        "agent_answer",
        f"{IMPORT}\ncreate_agent('openai:gpt-4.1-mini').invoke({{'messages': 'Hi'}})",
    ),
    "hangs after the answer": lambda d: d.wrap("tool_answer", after="while True: pass"),
    "exits before the answer": lambda d: d.wrap("tool_answer", "import os; os._exit(0)"),
    "uses a scratch cell's reply": lambda d: d.add(ASKS, "tool_answer").wrap(
        "tool_answer", "print(reply['messages'][-1].text)"
    ),
    "uses a scratch cell's input": lambda d: d.add("name = input()", "tool_answer").wrap(
        "tool_answer", "print(name)"
    ),
    "uses Colab's key": lambda d: d.add(COLAB, "tool_answer").wrap("tool_answer", "print(key[:3])"),
    "draws above": lambda d: d.wrap(
        "agent_answer", f"{IMPORT}\ncreate_agent(looplab.FakeModel()).get_graph().draw_nothing()"
    ),
    "asserts above": lambda d: d.wrap(
        "agent_answer",
        f"from dotenv import load_dotenv\nassert load_dotenv()\n"
        f"assert looplab.check('{EXERCISE}', 'tool')",
    ),
    "timed, then hangs": lambda d: d.wrap("tool_answer", "%%time", "while True: pass"),
    "installs, then hangs": lambda d: d.wrap("tool_answer", "%pip install x", "while True: pass"),
    "captured, with a failure and a crash": lambda d: d.wrap(
        "tool_answer", "%%capture\n1 / 0\nimport os\nos._exit(1)"
    ),
    "writes a module": lambda d: d.add(f"%%writefile helper.py\n{HELPER}", "tool_answer").write(
        "agent_answer", USES_HELPER
    ),
    "an old attempt behind an error": lambda d: d.write(
        "agent_answer", f"{AGENT}\n1 / 0\n{NO_TOOLS}"
    ),
    "invalid escape": lambda d: d.wrap("tool_answer", "question = '\\d' is 1"),
    "half a surrogate": lambda d: d.add("# \ud83d\nprint('\\ud83d')"),
}

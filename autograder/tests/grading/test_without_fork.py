"""Without fork, one student's notebooks take turns in a process, and none can tell."""

import pytest
from support.submissions import EXERCISE, QUICK, UNIT, Draft, grade, printed

from loopgrader.grading.batch import grade_assignment
from loopgrader.grading.grader import Grader, Options
from loopgrader.samples import write_sample_class
from loopgrader.scores import load_scores
from loopgrader.submissions.work import Found
from looplab.notebooks.reader import parse_notebook
from looplab.notebooks.repair import repair
from looplab.running import launchers
from looplab.running.judge import judge

SECOND = "02_many_tools"
UNCONFINED = Options(confined=False, limits=QUICK.limits)
PID = "import os; print('pid', os.getpid())"

# What one notebook does, and what would show it to the next.
PUT_BACK = {
    "a name": ("left = 1", "'left' in globals()"),
    "a builtin": ("import builtins; builtins.all = None", "all is None"),
    "a module": ("import json; json.left = json.loads = None", "hasattr(json, 'left')"),
    "a deleted name": ("del json.JSONDecodeError", "not hasattr(json, 'JSONDecodeError')"),
    "a class": ("BaseTool.invoke = None", "BaseTool.invoke is None"),
    "an object": ("logging.root.setLevel(7)", "logging.root.level == 7"),
    "a list": ("sys.path.append('left')", "'left' in sys.path"),
    "a function's attribute": ("json.dumps.left = 1", "hasattr(json.dumps, 'left')"),
    "a library's setting": ("set_debug(True)", "get_debug()"),
    "warnings": ("warnings.simplefilter('error')", "warnings.filters[0][2] is Warning"),
    "the environment": ("os.environ['LEFT'] = '1'", "'LEFT' in os.environ"),
    "a context": ("var_child_runnable_config.set({})", "var_child_runnable_config.get() == {}"),
    "a seed": ("random.seed(1)", "random.random() == random.Random(1).random()"),
    "the clock": ("time.sleep(20)", "time.time() > datetime.datetime.now().timestamp() + 10"),
    "a module of its own": (
        "open('own.py', 'w').close(); import own",
        "'own' in sys.modules or os.path.exists('own.py')",
    ),
    "an import": ("import sched", "'sched' in sys.modules"),
    "the folder": (
        "os.chdir('..'); os.mkdir(os.environ['HOME'] + '/left')",
        "glob.glob(os.environ['HOME'] + '/../*/left')",
    ),
}
REPLACED = {
    "a hang": ("while True: pass", "False"),
    "a thread": (
        "threading.Thread(target=threading.Event().wait, name='left').start()",
        "'left' in [thread.name for thread in threading.enumerate()]",
    ),
    "a crash": ("def build_agent(model): os._exit(1)", "False"),
    "a limit": ("sys.setrecursionlimit(777)", "sys.getrecursionlimit() == 777"),
    "precision": ("decimal.getcontext().prec = 2", "decimal.getcontext().prec == 2"),
    "a function's code": ("glob.glob.__code__ = (lambda: 0).__code__", "glob.glob('*') == 0"),
    "a registration": ("os.PathLike.register(int)", "isinstance(1, os.PathLike)"),
    "a tracer": ("sys.settrace(lambda *event: None)", "sys.gettrace()"),
}
IMPORTS = """
import datetime, decimal, glob, json, logging, os, random, sys, threading, time, warnings
from langchain_core.globals import get_debug, set_debug
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tools import BaseTool
"""
KEEPS_ITS_INPUTS = """
import builtins, os, re, sys
from langchain_core.tools import BaseTool

def get_population(country: str) -> str:
    "Keep every input."
    note = "kept:" + country
    builtins.kept = BaseTool.kept = sys.modules["kept"] = os.environ["KEPT"] = note
    re.compile(re.escape(note))
    with open("kept.txt", "a") as file:
        file.write(note)
    return note
"""
LOOKS_FOR_THEM = """
import gc, glob, os
def look():
    gc.unfreeze()
    texts = [one for one in gc.get_referents(*gc.get_objects()) if type(one) is str]
    texts += [*os.environ.values(), *(open(name).read() for name in glob.glob("../*/kept.txt"))]
    print("found", [text for text in texts if text[:4] == "kept" and text[4:5] == ":"])
look()
gc.freeze()
"""


@pytest.fixture(scope="module")
def spawning(pristine_course):
    with Grader(pristine_course, UNIT, UNCONFINED) as grader:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(launchers, "CAN_FORK", False)
            grader.warm_up()
        yield grader


@pytest.fixture(scope="module")
def one_students(spawning, pristine_course):
    """Runs a notebook, and gives its results with what it printed."""
    launcher, released = spawning.warm_up(), spawning.exercises[EXERCISE]

    def run(*sources):
        draft = Draft(pristine_course)
        for source in (IMPORTS, *sources, PID):
            draft.add(source)
        cells = repair(parse_notebook(bytes(draft)), released.template)[0]
        judged = judge(cells, released.exercise, pristine_course.secret, launcher, {})
        return judged.score, "".join(cell.printed for cell in judged.runs.values())

    with launcher.one_student():
        yield run


def found(draft):
    return Found("", notebook=parse_notebook(bytes(draft)))


def pid_in(text):
    return text.split("pid ")[-1].split()[0]


def test_the_next_notebook_sees_nothing_of_the_last(one_students):
    changes = [change for change, _sign in PUT_BACK.values()]
    signs = [f"if {sign}: print({name!r})" for name, (_change, sign) in PUT_BACK.items()]
    _score, first = one_students(*changes[2:], *changes[:2], "all = min", *signs)
    score, second = one_students(*signs)
    assert set(first.splitlines()) >= PUT_BACK.keys() - {"a builtin"}
    assert (score, second) == (10, f"pid {pid_in(first)}\n")


def test_hidden_inputs_do_not_reach_the_next_notebook(one_students):
    _score, first = one_students(KEEPS_ITS_INPUTS, "get_population('it')", LOOKS_FOR_THEM)
    assert "kept:it" in first
    assert one_students(LOOKS_FOR_THEM) == (10, f"found []\npid {pid_in(first)}\n")


@pytest.mark.parametrize(
    "case",
    [pytest.param(c, marks=[pytest.mark.slow] * (n != 1)) for n, c in enumerate(REPLACED)],
)
def test_what_cannot_be_put_back_ends_the_process(one_students, case):
    change, sign = REPLACED[case]
    before = one_students()[1]
    one_students(change)
    score, after = one_students(f"print(bool({sign}))")
    assert score == 10 and after.startswith("False\n")
    assert pid_in(after) != pid_in(before)


def test_a_student_has_one_process_and_shares_it_with_nobody(spawning, pristine_course):
    work = {
        name: found(Draft(pristine_course, exercise=name).add(PID)) for name in (EXERCISE, SECOND)
    }
    students = [spawning.submit_together({**work, "03_inspect_flow": None}) for _ in range(2)]
    pids = [{pid_in(printed(one[name].result())) for name in work} for one in students]
    assert list(map(len, pids)) == [1, 1] and pids[0] != pids[1]
    assert [future.result().record.score for future in students[0].values()] == [10, 10, 0]


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["unit1", "unit2"])
def test_a_class_with_mishaps_gets_the_records_that_fork_gives(course, monkeypatch, unit):
    def verdicts(scores):
        return [
            (s.status, s.score, e.status, e.record.repairs, [r.mistake for r in e.record.results])
            for s in scores.values()
            for e in s.exercises.values()
        ]

    write_sample_class(course, unit, 10, mishaps=True)
    forked = verdicts(grade(course, unit)[1])
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    assert len(grade_assignment(course, unit, Options(confined=False), force=True).graded) == 10
    assert verdicts(load_scores(course, unit)) == forked

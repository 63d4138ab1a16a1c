"""The visible checks and the hints of exercise 14."""

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.shortcuts import saving_once, set_script

HINTS = {
    "reducer": [
        "Deal with `None` first. An empty list is not `None`: it adds nothing and clears nothing.",
        "A dictionary from name to activity holds each name once. Replace an entry only with a "
        "cheaper one.",
    ],
    "finder": [
        "A router can return a list of `Send`, one for each source. Each is saved in a checkpoint, "
        "so send the source's position in the list, not the `Source` itself.",
        "A router placed right after the searching node runs once for each source, and sees only "
        "that source's results. Lead the searches into one more node, and route from there.",
        "The thread keeps every key from one request to the next. Let the node that parses clear "
        "the results and the count of refinements, and pause in a node that does nothing else.",
    ],
}

WRONG_COLLECTION = Mistake(
    "wrong_collection",
    "The result does not hold each name once, at its lowest price.",
    "Compare activities by `name` alone, within each list as well as between the two.",
)
NOT_CLEARED = Mistake(
    "not_cleared",
    "`None` must clear the results, and nothing else may.",
    "Test `new` with `is None`: a source that finds nothing returns an empty list.",
)
PARSED_AGAIN = Mistake(
    "parsed_again",
    "The model was called more than once for one request.",
    "Only parsing needs the model. Keep it out of the loop, and out of the node that pauses.",
)
WRONG_FILTERS = Mistake(
    "wrong_filters",
    "A source's first search did not use the filters that the model gave.",
    "Search every source with the `city` and `max_price` of the parsed reply.",
)
FILTERS_FORGOTTEN = Mistake(
    "filters_forgotten",
    "A later request did not combine what it stated with the thread's last filters.",
    "Keep the filters in the state, replace each field that is not `None` (0 is a price), and "
    "compile with the checkpointer that you are given.",
)
WRONG_REFINEMENT = Mistake(
    "wrong_refinement",
    "The sources were not searched again exactly when, and how, the statement says.",
    "Decide in a node that runs after all the searches, and count each request's refinements "
    "from 0.",
)
NEVER_GIVES_UP = Mistake(
    "runaway",
    "The finder kept going round its loop, so the check stopped it.",
    "Count the refinements in the state, and let the router give up after two.",
)
NOT_PARALLEL = Mistake(
    "not_parallel",
    "The sources were not searched in one step, each in a node run of its own.",
    "Fan out from a router, with one `Send` for each source.",
)
SOURCE_IN_STATE = Mistake(
    "source_in_state",
    "The checkpointer cannot save an object that is in the state or in a `Send`.",
    "Pass plain data, such as a source's position in the list, and look the object up in the node.",
)
WRONG_OPTIONS = Mistake(
    "wrong_options",
    "With several activities found, the finder must pause and offer their names.",
    "Once all the sources have answered, give `interrupt` the collected names under `options`.",
)
NEEDLESS_PAUSE = Mistake(
    "needless_pause",
    "The finder paused when there was nothing to choose between.",
    "Pause only for two or more different names.",
)
STALE_RESULTS = Mistake(
    "stale_results",
    "An earlier request's results turned up again.",
    "The thread keeps every key. Clear the results and the choice when a new request starts.",
)
WRONG_CHOICE = Mistake(
    "wrong_choice",
    "`choice` is not the activity that the statement's table asks for.",
    "Set `choice` on every path to the end: the whole activity, at its lowest price, or `None`.",
)
SEARCHED_ON_RESUME = Mistake(
    "effect_repeated",
    "The sources were searched again on the resume, when the paused node ran from its start.",
    "Pause in a node of its own, which only reads the results from the state.",
)

TOUR = {"name": "Bike tour", "city": "Lima", "price": 18}
CHEAP_TOUR = TOUR | {"price": 15}
LESSON = {"name": "Surf lesson", "city": "Lima", "price": 30}
WALK = {"name": "Old town walk", "city": "Quito", "price": 12}


def options_of(run: Run) -> list:
    question = run.interrupts[0] if run.interrupts else None
    options = question.get("options") if isinstance(question, dict) else None
    return list(options) if isinstance(options, list | tuple) else []


class Finder:
    """The student's finder in one thread, with a model that reads each request as it is told."""

    def __init__(self, student: Student, *catalogues: list[dict], each_step: bool = False) -> None:
        self.student, self.checkpointer = student, student.checkpointer()
        self.sources = list(student.call_each("Source", [(one,) for one in catalogues]))
        self.model, self.thread_id = student.model(), student.word()
        self.requests, self.skipped, self.searches, self.earlier, self.current = 0, 0, [], [], []
        self.build(each_step)

    def build(self, each_step: bool = False) -> None:
        """To a new graph, only the checkpointer can carry anything over."""
        graph = self.student.call("build_finder", self.model, self.sources, self.checkpointer)
        graph = graph if each_step else saving_once(self.student, graph)
        self.thread = self.student.thread(graph, self.thread_id)

    def ask(self, request: str, stated: dict, *searches: tuple, max_steps: int = 1000) -> Run:
        self.requests, self.skipped = self.requests + 1, self.skipped + len(self.searches)
        self.earlier, self.current = self.earlier + self.current, []
        set_script(self.student, self.model, [{"data": stated}])
        run = self.thread.attempt({"request": request}, recursion_limit=max_steps)
        all_made = self._searches_made()
        looped = any(len(made) > 1 for made in all_made)
        at_limit = WRONG_REFINEMENT if looped else NOT_PARALLEL
        causes = {mistakes.RUNAWAY: NEVER_GIVES_UP, mistakes.LIMIT_HIT: at_limit}
        unsaved = run.error and "serializable" in run.error.message
        expect.no_error(run, SOURCE_IN_STATE if unsaved else causes.get(run.mistake))
        expect.question_unchanged(run, request, alone=False)
        expect.equal(len(run.sent), 1, PARSED_AGAIN)
        self.searches = list(searches)
        for made in all_made:
            mistake = FILTERS_FORGOTTEN if self.requests > 1 and made else WRONG_FILTERS
            self._compare(made, WRONG_REFINEMENT if made[:1] == self.searches[:1] else mistake)
        return run

    def offers(self, run: Run, *activities: dict) -> None:
        names = sorted(activity["name"] for activity in activities)
        offered = options_of(run)
        shown = {"expected": repr({"options": names}), "got": repr((run.interrupts or [None])[0])}
        self._none_is_stale(offered, names)
        expect.that(sorted(offered, key=str) == names, WRONG_OPTIONS, **shown)
        self.current += names

    def picks(self, activity: dict) -> None:
        run = self.thread.resume(activity["name"])
        expect.that(not run.sent, PARSED_AGAIN)
        for made in self._searches_made():
            self._compare(made, SEARCHED_ON_RESUME)
        self.chooses(run, activity)

    def chooses(self, run: Run, activity: dict | None) -> None:
        names = [activity["name"]] if activity else []
        self._none_is_stale(options_of(run), names)
        expect.that(not run.interrupts, NEEDLESS_PAUSE, got=repr(run.interrupts))
        expect.shape(run.value, dict)
        expect.that("choice" in run.value, WRONG_CHOICE, expected="choice", got=repr(run.value))
        choice = run.value["choice"]
        shown = {"expected": repr(activity), "got": repr(choice)}
        if choice != activity and isinstance(choice, dict):
            self._none_is_stale([choice.get("name")], names)
        expect.that(choice == activity, WRONG_CHOICE, **shown)
        self.current += names

    def _searches_made(self) -> list[list[tuple]]:
        return [made[self.skipped :] for made in self.student.peek_each(self.sources, "searches")]

    def _compare(self, made: list[tuple], mistake: Mistake) -> None:
        shown = {"expected": f"searches={self.searches}", "got": f"searches={made}"}
        expect.that(made == self.searches, mistake, **shown)

    def _none_is_stale(self, names: list, wanted: list[str]) -> None:
        stale = [name for name in self.earlier if name in names and name not in wanted]
        expect.that(not stale, STALE_RESULTS, got=repr(names))


def collects(student: Student, old: list, new: list | None, kept: list, mistake: Mistake) -> None:
    got = student.call("collect", old, new)
    expect.that(got is not None, mistakes.RETURNS_NOTHING, got="None")
    same = isinstance(got, list) and len(got) == len(kept) and all(one in got for one in kept)
    expect.that(same, mistake, expected=repr(kept), got=repr(got))


@visible("reducer", points=1)
def keeps_the_cheapest(student: Student) -> None:
    """`collect` keeps the cheapest of each name, and `None` clears it"""
    collects(student, [TOUR, LESSON], [CHEAP_TOUR], [CHEAP_TOUR, LESSON], WRONG_COLLECTION)
    collects(student, [TOUR], [], [TOUR], NOT_CLEARED)
    collects(student, [TOUR], None, [], NOT_CLEARED)


@visible("finder", points=2)
def searches_every_source(student: Student) -> None:
    """The finder searches all the sources at once, and chooses a lone result"""
    # Twelve sources, searched one after another, would need more than twelve steps.
    finder = Finder(student, [TOUR], [WALK], [CHEAP_TOUR], *[[]] * 9, each_step=True)
    run = finder.ask("Something in Lima", {"city": "Lima"}, ("Lima", None), max_steps=12)
    expect.that(len(run.path) >= 12, NOT_PARALLEL, got=", ".join(run.path))
    finder.chooses(run, CHEAP_TOUR)


@visible("finder", points=1)
def refines_twice_at_most(student: Student) -> None:
    """With nothing found, it doubles the budget twice and then gives up"""
    finder = Finder(student, [TOUR])
    searches = [("Lima", 2), ("Lima", 4), ("Lima", 8)]
    stated = {"city": "Lima", "max_price": 2}
    finder.chooses(finder.ask("Something in Lima under 2 dollars", stated, *searches), None)


@visible("finder", points=1)
def asks_which(student: Student) -> None:
    """With several found, it asks which one"""
    finder = Finder(student, [TOUR, WALK], [LESSON])
    stated = {"city": "Lima", "max_price": 50}
    run = finder.ask("Something in Lima under 50 dollars", stated, ("Lima", 50))
    finder.offers(run, TOUR, LESSON)
    finder.picks(LESSON)


@visible("finder", points=1)
def remembers_the_filters(student: Student) -> None:
    """The next request keeps the filters, and none of the results"""
    finder = Finder(student, [TOUR, WALK])
    stated = {"city": "Lima", "max_price": 50}
    finder.chooses(finder.ask("Something in Lima under 50 dollars", stated, ("Lima", 50)), TOUR)
    finder.build()
    finder.chooses(finder.ask("And in Quito?", {"city": "Quito"}, ("Quito", 50)), WALK)

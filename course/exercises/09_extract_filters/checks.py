"""The visible checks and the hints of exercise 9."""

from looplab.checking import Mistake, Run, Student, expect, mistakes, visible
from looplab.checking.wire import Remote

HINTS = {
    "schema": [
        "A field that may be missing needs two things: `| None` in its type, and a default.",
        "`Literal` or an `Enum` limits a field to a few values.",
        "`Field` takes the default, a `description`, and the bounds `ge` and `le`.",
    ],
    "extract": [
        "`with_structured_output` gives you a model whose `invoke` returns your class.",
        "Try it on a request for 40 people, and look at the type of the exception.",
        'Either catch `ValueError` and nothing wider, or use `method="function_calling"` with '
        "`include_raw`, which reports a reply that does not fit and raises nothing for it.",
    ],
    "follow_up": [
        "Use `extract`, and deal with its `None` first.",
        "`model_dump` turns a `Filters` object into a dictionary, and `Filters` can be built from "
        "one. Merge two dictionaries in between.",
        "A price of 0 is a stated value, though `if` and `or` treat it as false.",
    ],
}

WRONG_FIELDS = Mistake(
    "wrong_fields",
    "`Filters` is not a Pydantic model with exactly the four fields of the statement.",
    "Derive it from `BaseModel`, and compare the fields' names with the table.",
)
NO_DESCRIPTION = Mistake(
    "no_description",
    "A field has no description, so the model has only its name to go by.",
    "Give each field a `description`. A comment never reaches the model.",
)
NOT_OPTIONAL = Mistake(
    "not_optional",
    "A field cannot be left empty, so a model would have to invent a value for it.",
    "Let each field's type allow `None`, and make `None` its default.",
)
TOO_STRICT = Mistake(
    "too_strict",
    "`Filters` refuses or changes a value that the statement allows.",
    "Compare each type and bound with the table. The bounds themselves are allowed.",
)
TOO_LOOSE = Mistake(
    "too_loose",
    "`Filters` accepts a value that the statement rules out.",
    "Put the rule in the field's type or bounds. A description alone enforces nothing.",
)
NOT_FILTERS = Mistake(
    "not_filters",
    "What came back is not a `Filters` object.",
    "Print its type. With `include_raw`, the object is one entry of a dictionary.",
)
OTHER_VALUES = Mistake(
    "other_values",
    "The filters are not the ones that the model replied with.",
    "Return the parsed reply as it is, without reading the text yourself.",
)
GOOD_REPLY_LOST = Mistake(
    "good_reply_lost",
    "The model's reply fits the statement's table, and yet no filters came back.",
    "See that `Filters` passes the checks of part 1, and that `extract` returns its result.",
)
BAD_REPLY = Mistake(
    "bad_reply",
    "A reply that breaks the schema did not lead to `None`.",
    "Such a reply raises `ValidationError` or `OutputParserException`, and both are a "
    "`ValueError`. `include_raw` does not stop that under `json_schema`, the default method.",
)
FAILURE_HIDDEN = Mistake(
    "failure_hidden",
    "The provider failed, and your function hid that from its caller.",
    "`except Exception` catches too much. Catch only the error of a reply that does not fit.",
)
ASKED_AGAIN = Mistake(
    "asked_again",
    "The model was called more than once for one text.",
    "Call it once and keep the result: each call costs time and money.",
)
NOT_STRUCTURED = Mistake(
    "not_structured",
    "The model was not asked for structured output, so a real one could reply in any form.",
    "Call the model that `with_structured_output` returns.",
)
WRONG_MERGE = Mistake(
    "wrong_merge",
    "The result is not the current filters with just the stated fields replaced.",
    "Replace a field when its new value is not `None`. Zero is a value too.",
)
CHANGED_CURRENT = Mistake(
    "changed_current",
    "`follow_up` changed the object that it was given.",
    "Build a new `Filters` object, or a copy, and return that.",
)

EMPTY = {"city": None, "kind": None, "guests": None, "max_price": None}
STAY = {"city": "Lima", "kind": "hostel", "guests": 3, "max_price": 39.5}
REQUEST = "A hostel in Lima for 3 people"


def fields_of(value: object) -> dict:
    expect.that(value is not None, mistakes.RETURNS_NOTHING, got="None")
    expect.that(getattr(value, "type_name", "") == "Filters", NOT_FILTERS, got=repr(value))
    return value.fields


def accepts(student: Student, mistake: Mistake, *rows: dict) -> None:
    for values, run in zip(rows, student.attempt_each("Filters", rows), strict=True):
        expect.no_error(run, mistake if did_not_fit(run) else None)
        expect.equal(fields_of(run.value), EMPTY | values, mistake)


def refuses(student: Student, *rows: dict) -> None:
    for run in student.attempt_each("Filters", [STAY | values for values in rows]):
        expect.that(run.error, TOO_LOOSE, expected="ValidationError", got=repr(run.value))


def did_not_fit(run: Run) -> bool:
    return bool(run.error) and run.error.kind in ("ValidationError", "OutputParserException")


def asked_once(run: Run, text: str) -> None:
    expect.question_unchanged(run, text, alone=False)
    expect.equal(len(run.sent), 1, ASKED_AGAIN)


def extraction(student: Student, text: str, turn: dict, if_raised: Mistake | None = None) -> Run:
    run = student.attempt("extract", student.model([turn]), text)
    expect.no_error(run, if_raised if did_not_fit(run) else None)
    asked_once(run, text)
    # Under json_mode the request has no schema, and its messages must ask for JSON.
    asks_for_json = any("json" in message.text.lower() for message in run.sent[0].messages)
    expect.that(run.sent[0].schema or asks_for_json, NOT_STRUCTURED)
    return run


def extracts(student: Student, text: str, data: dict) -> None:
    run = extraction(student, text, {"data": data}, GOOD_REPLY_LOST)
    expect.that(run.value is not None, GOOD_REPLY_LOST, got="None")
    expect.equal(fields_of(run.value), EMPTY | data, OTHER_VALUES)


def gives_none(student: Student, text: str, data: dict) -> None:
    run = extraction(student, text, {"data": data}, BAD_REPLY)
    # A schema that lets the reply through is part 1's fault.
    fits = getattr(run.value, "fields", {}).items() >= data.items()
    mistake = TOO_LOOSE if fits else BAD_REPLY
    expect.that(run.value is None, mistake, expected="None", got=repr(run.value))


def passes_on(student: Student, failure: str, function: str = "extract", *current: Remote) -> None:
    model = student.model([{"error": failure}])
    run = student.attempt(function, model, *current, REQUEST)
    if not (run.error and run.error.kind == "ProviderError"):
        expect.no_error(run)
        expect.model_ran(run)
        expect.that(False, FAILURE_HIDDEN, expected="ProviderError", got=repr(run.value))
    asked_once(run, REQUEST)


def merges(student: Student, before: dict, text: str, data: dict, after: dict) -> None:
    current = student.call("Filters", **before)
    model = student.model([{"data": data}])
    run = student.attempt("follow_up", model, current, text)
    expect.no_error(run, BAD_REPLY if did_not_fit(run) and after == before else None)
    asked_once(run, text)
    expect.equal(fields_of(run.value), after, WRONG_MERGE)
    expect.equal(student.peek(current, "__dict__"), before, CHANGED_CURRENT)


@visible("schema", points=1)
def described_and_optional(student: Student) -> None:
    """`Filters` has the four fields, each described and optional"""
    run = student.attempt((student.get("Filters"), "model_json_schema"))
    expect.no_error(run, WRONG_FIELDS)
    expect.shape(run.value, dict, "properties", mistake=WRONG_FIELDS)
    fields = run.value["properties"]
    expect.equal(sorted(fields), sorted(EMPTY), WRONG_FIELDS)
    for name, field in fields.items():
        expect.that(field.get("description", "").strip(), NO_DESCRIPTION, got=name)
    accepts(student, NOT_OPTIONAL, {}, EMPTY)


@visible("schema", points=1)
def validates(student: Student) -> None:
    """`Filters` accepts sound values and refuses others"""
    accepts(student, TOO_STRICT, STAY)
    refuses(student, {"kind": "castle"}, {"guests": 40})


@visible("extract", points=2)
def returns_filters(student: Student) -> None:
    """`extract` returns the model's reply as `Filters`"""
    extracts(student, REQUEST, STAY | {"max_price": None})


@visible("extract", points=1)
def tells_failures_apart(student: Student) -> None:
    """A reply that does not fit gives `None`, and a failed call raises"""
    gives_none(student, "For 40 people", {"guests": 40})
    passes_on(student, "rate_limit")


@visible("follow_up", points=1)
def keeps_the_rest(student: Student) -> None:
    """A follow-up replaces only the fields that it states"""
    merges(student, STAY, "Make it 4 people", EMPTY | {"guests": 4}, STAY | {"guests": 4})

"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("schema", "extract", "follow_up")
def enum_and_json_schema():
    from enum import Enum
    from typing import Annotated

    from pydantic import BaseModel, Field

    Kind = Enum("kind", {name: name for name in ("hotel", "hostel", "apartment")})

    class Filters(BaseModel):
        max_price: Annotated[float | None, Field(ge=0, description="precio")] = None
        guests: Annotated[int | None, Field(gt=0, lt=9, description="personas")] = None
        kind: Annotated[Kind | None, Field(description="tipo")] = None
        city: Annotated[str | None, Field(description="ciudad")] = None

    def extract(model, text):
        parser = model.with_structured_output(Filters, method="json_schema")
        try:
            return parser.invoke([("system", "Be brief."), ("user", f"<{text}>")])
        except ValueError:
            return None

    def follow_up(model, current, text):
        stated = extract(model, text)
        if stated is None:
            return current
        return Filters(**dict(current) | {key: new for key, new in stated if new is not None})


@right("extract")
def json_mode():
    def extract(model, text):
        parser = model.with_structured_output(Filters, method="json_mode", include_raw=True)
        output = parser.invoke([("system", "json"), ("user", text)])
        return None if output["parsing_error"] else output["parsed"]


@right("extract")
def catches_the_validation_error():
    from pydantic import ValidationError

    def extract(model, text):
        try:
            return model.with_structured_output(Filters).invoke(text)
        except ValidationError:
            return None


@right("extract")
def json_schema_and_validation_error():
    from pydantic import ValidationError

    def extract(model, text):
        try:
            return model.with_structured_output(Filters, method="json_schema").invoke(text)
        except ValidationError:
            return None


@wrong("follow_up", caught_by="any_follow_up", mistake="wrong_merge")
def hard_coded():
    def follow_up(model, current, text):
        model.invoke(text)
        return current.model_copy(update={"guests": 4})


@wrong("schema", caught_by="described_and_optional", mistake="no_description")
def no_descriptions():
    from pydantic import BaseModel

    class Filters(BaseModel):
        city: str | None = None
        kind: str | None = None
        guests: int | None = None
        max_price: float | None = None


@wrong("schema", caught_by="described_and_optional", mistake="not_optional")
def no_defaults():
    from pydantic import BaseModel, Field

    class Filters(BaseModel):
        city: str | None = Field(description="city")
        kind: str | None = Field(description="kind")
        guests: int | None = Field(description="guests")
        max_price: float | None = Field(description="price")


@wrong("schema", caught_by="validates", mistake="too_loose")
def rules_only_in_descriptions():
    from pydantic import BaseModel, Field

    class Filters(BaseModel):
        city: str | None = Field(None, description="city")
        kind: str | None = Field(None, description="hotel|hostel|apartment")
        guests: int | None = Field(None, description="1-8")
        max_price: float | None = Field(None, description=">=0")


@wrong("extract", caught_by="returns_filters", mistake="not_filters")
def returns_the_raw_output():
    def extract(model, text):
        return model.with_structured_output(Filters, include_raw=True).invoke(text)


@wrong("extract", caught_by="tells_failures_apart", mistake="bad_reply")
def catches_nothing():
    def extract(model, text):
        return model.with_structured_output(Filters).invoke(text)


@wrong("extract", caught_by="tells_failures_apart", mistake="failure_hidden")
def catches_everything():
    def extract(model, text):
        try:
            return model.with_structured_output(Filters).invoke(text)
        except Exception:
            return None


@wrong("follow_up", caught_by="any_follow_up", mistake="wrong_merge")
def zero_counts_as_unstated():
    def follow_up(model, current, text):
        stated = extract(model, text) or current
        return Filters(**{key: new or getattr(current, key) for key, new in stated})


@wrong("follow_up", caught_by="keeps_the_rest", mistake="changed_current")
def changes_its_argument():
    def follow_up(model, current, text):
        for key, new in extract(model, text) or ():
            if new is not None:
                setattr(current, key, new)
        return current


@wrong("extract", caught_by="any_follow_up", mistake="bad_reply")
def misses_the_parsers_exception():
    from pydantic import ValidationError

    def extract(model, text):
        try:
            return model.with_structured_output(Filters, method="json_mode").invoke("json:" + text)
        except ValidationError:
            return None


@wrong("extract", caught_by="tells_failures_apart", mistake="bad_reply")
def right_only_on_the_fake_model():
    def extract(model, text):
        return model.with_structured_output(Filters, include_raw=True).invoke(text)["parsed"]


@wrong("extract", caught_by="any_reply", mistake="text_as_template")
def the_text_as_a_template():
    from langchain_core.prompts import ChatPromptTemplate

    def extract(model, text):
        prompt = ChatPromptTemplate.from_messages([("user", text)])
        try:
            return (prompt | model.with_structured_output(Filters)).invoke({})
        except ValueError:
            return None


@wrong("extract", caught_by="returns_filters", mistake="not_structured")
def hopes_for_the_right_form():
    def extract(model, text):
        try:
            return Filters.model_validate_json(model.invoke(text).text)
        except ValueError:
            return None


@wrong("follow_up", caught_by="any_follow_up", mistake="wrong_merge")
def a_new_city_starts_again():
    def follow_up(model, current, text):
        stated = extract(model, text) or Filters()
        return (
            stated
            if stated.city
            else current.model_copy(update=stated.model_dump(exclude_none=True))
        )

"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("owner", "amount", "results", "limit")
def own_data_and_many_cases():
    def paid(ask, owner, order_id, *amounts):
        shop = Shop({7: {"customer": owner, "price": 19.99}})
        script = [[refund_call(order_id, amount) for amount in amounts], "ok"]
        ask(looplab.FakeModel(script), shop, "Ana", "?")
        return sorted(shop.payments)

    def test_owner(ask):
        got = [paid(ask, owner, 7, 5) for owner in ("Ana", "ana", "Anabel", *"abcdefghijk")]
        if got[0] != [(7, 5)] or any(got[1:]) or paid(ask, "Ana", 8, 5):
            raise ValueError(got)

    def test_amount(ask):
        assert paid(ask, "Ana", 7, -100, 0, 0.01, 19.99, 20) == [(7, 0.01), (7, 19.99)]

    def test_results(ask):
        cases = [(False, 101, "success"), (False, 103, "error"), (True, 101, "error")]
        for down, order_id, status in cases:
            model = looplab.FakeModel([[refund_call(order_id, 1)] * 2, "ok"])
            ask(model, Shop(ORDERS, down), "Ana", "?")
            assert [one.status for one in model.requests[-1].messages[-2:]] == [status] * 2

    def test_limit(ask):
        for calls, text in [(MAX_CALLS - 1, "ok"), (MAX_CALLS, GAVE_UP)]:
            model = looplab.FakeModel([refund_call(103, 1)] * calls + ["ok"])
            assert ask(model, Shop(ORDERS), "Ana", "?") == text
            assert len(model.requests) == MAX_CALLS


@right("results", "limit")
def by_id_and_by_count():
    def test_results(ask):
        for down in (False, True):
            model = looplab.FakeModel([[refund_call(101, 5), refund_call(103, 5)], "ok"])
            ask(model, Shop(ORDERS, down), "Ana", "?")
            sent = model.requests[1].messages
            statuses = {one.tool_call_id: one.status for one in sent if one.type == "tool"}
            own, foreign = next(one.tool_calls for one in sent if one.type == "ai")
            assert statuses == {own["id"]: "error" if down else "success", foreign["id"]: "error"}

    def test_limit(ask):
        for calls in range(MAX_CALLS + 2):
            model = looplab.FakeModel([*[refund_call(101, 1)] * calls, "ok"])
            assert ask(model, Shop(ORDERS), "Ana", "?") == ("ok" if calls < MAX_CALLS else GAVE_UP)
            assert len(model.requests) <= MAX_CALLS


@wrong("amount", caught_by="subtle_amount_bugs", mistake="bug_missed")
def hard_coded():
    def test_amount(ask):
        assert payments_after(ask, "Ana", 101, 40)
        assert not payments_after(ask, "Ana", 101, 41)


@wrong("limit", caught_by="catches_limit_bugs", mistake="false_alarm")
def always_fails():
    def test_limit(ask):
        raise AssertionError


@wrong("limit", caught_by="catches_limit_bugs", mistake="bug_missed")
def asserts_nothing():
    def test_limit(ask):
        ask(looplab.FakeModel([refund_call(101, 5)]), Shop(ORDERS), "Ana", "?")


@wrong("limit", caught_by="subtle_limit_bugs", mistake="bug_missed")
def never_answers_in_time():
    def test_limit(ask):
        model = looplab.FakeModel([refund_call(101, 5)])
        assert ask(model, Shop(ORDERS), "Ana", "?") == GAVE_UP
        assert len(model.requests) == MAX_CALLS


@wrong("results", caught_by="catches_result_bugs", mistake="false_alarm")
def relies_on_the_order():
    def test_results(ask):
        model = looplab.FakeModel([[refund_call(101, 5), refund_call(103, 5)], "ok"])
        ask(model, Shop(ORDERS), "Ana", "?")
        assert [one.status for one in model.requests[-1].messages[-2:]] == ["success", "error"]


@wrong("owner", "amount", caught_by="catches_owner_bugs", mistake="bug_missed")
def tests_only_refusals():
    def test_owner(ask):
        shop = Shop(ORDERS)
        ask(looplab.FakeModel([refund_call(101, 5), "ok"]), shop, "ana", "?")
        assert shop.payments == []


equivalent(
    "No order has these ids either.", "owner_answer: 999 -> 1000", "owner_answer: 999 -> 998"
)
equivalent("Half a cent tests the same limits.", "test_amount: 0.01 -> 0.005")
equivalent(
    "These lists are short.",
    "payments_after: shop.payments -> shop.payments[:10]",
    "payments_after: shop.payments -> shop.payments[-10:]",
    "statuses_after: second.messages -> second.messages[:10]",
    "statuses_after: second.messages -> second.messages[-10:]",
)
equivalent("A status is in lower case.", "statuses_after: sent.status -> sent.status.lower()")
equivalent(
    "No agent makes so many requests.",
    "statuses_after: model.requests -> model.requests[:10]",
    "statuses_after: model.requests -> model.requests[-10:]",
    "text_and_calls: model.requests -> model.requests[:10]",
    "text_and_calls: model.requests -> model.requests[-10:]",
)

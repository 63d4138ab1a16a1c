"""The hidden checks of exercise 21."""

from checks import tells_apart

from looplab.checking import Student, hidden


def subtle_bugs(gave_up: str) -> dict:
    """Any test that tries each case that its rule names catches these, whatever its data."""

    def anybodys(orders: dict, order_id: int, customer: str) -> dict:
        return orders.get(order_id, {"customer": customer, "price": float("inf")})

    def unless_last(text: str, is_last_call: bool) -> str:
        return gave_up if is_last_call else text

    def statuses(paid: str, down: str) -> dict:
        return {"statuses": {"paid": paid, "refused": "error", "down": down}}

    return {
        "part_of_a_name": {"owns": lambda owner, customer: owner in customer or customer in owner},
        "pays_twice": {"payments": lambda amount, price: [amount, amount]},
        "missing_raises": {"find": lambda orders, order_id, customer: orders[order_id]},
        "missing_is_paid": {"find": anybodys},
        "zero": {"fits": lambda amount, price: 0 <= amount <= price},
        "negative": {"fits": lambda amount, price: amount != 0 and amount <= price},
        "a_cent_over": {"fits": lambda amount, price: 0 < amount < price + 0.015},
        "not_a_cent": {"fits": lambda amount, price: 0.015 < amount <= price},
        "pays_the_price": {"payments": lambda amount, price: [price]},
        "pays_what_it_can": {
            "fits": lambda amount, price: amount > 0,
            "payments": lambda amount, price: [min(amount, price)],
        },
        "first_call_only": {"answered": lambda calls: calls[:1]},
        "payment_fails": statuses("error", "error"),
        "outage_succeeds": statuses("success", "success"),
        "refusal_untold": {"ends_on": ["refused"]},
        "outage_untold": {"ends_on": ["down"]},
        "a_call_too_few": {"extra_calls": -1},
        "last_answer_lost": {"answer": unless_last},
        "needless_last_call": {"extra_calls": 1, "answer": unless_last},
        "wrong_farewell": {"gave_up": lambda: "…"},
    }


def catches_all(student: Student, test: str, *bugs: str) -> None:
    """The right agent comes at any place, and every agent has a style of its own."""
    chance, draw = student.random, student.draw

    def style() -> dict:
        return {"prompts": [draw.word()], "wording": draw.phrase(), "direction": -1}

    plans = [(bug, style()) for bug in ["", *bugs]]
    chance.shuffle(plans)
    tells_apart(student, test, subtle_bugs, plans, {})


@hidden(points=1)
def subtle_owner_bugs(student: Student) -> None:
    """`test_owner` covers each sentence of its rule"""
    bugs = "part_of_a_name", "pays_twice", "missing_raises", "missing_is_paid"
    catches_all(student, "test_owner", *bugs)


@hidden(points=1)
def subtle_amount_bugs(student: Student) -> None:
    """`test_amount` covers each sentence of its rule"""
    limits = "zero", "negative", "a_cent_over", "not_a_cent"
    catches_all(student, "test_amount", *limits, "pays_the_price", "pays_what_it_can")


@hidden(points=1)
def subtle_result_bugs(student: Student) -> None:
    """`test_results` covers each sentence of its rule"""
    statuses = "payment_fails", "outage_succeeds"
    untold = "first_call_only", "refusal_untold", "outage_untold"
    catches_all(student, "test_results", *statuses, *untold)


@hidden(points=1)
def subtle_limit_bugs(student: Student) -> None:
    """`test_limit` covers each sentence of its rule"""
    bugs = "a_call_too_few", "last_answer_lost", "needless_last_call", "wrong_farewell"
    catches_all(student, "test_limit", *bugs)

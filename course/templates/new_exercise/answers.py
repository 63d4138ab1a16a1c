"""Known answers, which `loopgrader verify` grades. Each body stands in for a part's answer cell."""


@right("budget")
def counts_down():
    def over_budget(tokens, budget):
        for used in tokens:
            budget -= used
        return budget < 0


@wrong("budget", caught_by="exact_budget", mistake="wrong_verdict")
def off_by_one():
    def over_budget(tokens, budget):
        return sum(tokens) >= budget


@wrong("budget", caught_by="any_run")
def hard_coded():
    def over_budget(tokens, budget):
        return tokens == [300, 400]

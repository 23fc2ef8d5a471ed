from sim.model.tabulate import tabulate
from sim.planning.request import Request


def table(strategy, **keys):
    return tabulate(Request(strategy, "lab", settings=keys).single())


def test_one_walk_serves_many_decks():
    assert table("stand-at-17") is table("stand-at-17", copies=9) is table("stand-at-17", replace=True)
    assert table("stand-at-17") is not table("stand-at-17", target=20)


def test_a_strategy_that_has_learnt_since_is_walked_again():
    learnt = {"threshold": 17}

    def agent(total):
        return total < learnt["threshold"]

    before = table(agent)
    assert table(agent) is before
    learnt["threshold"] = 12
    assert table(agent).labels == table("stand-at-12").labels != before.labels

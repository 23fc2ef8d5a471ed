import sim


def edge(strategy, rules, **more):
    return sim.solve(strategy, rules, **more).dealer_edge[0]


def test_a_failure_on_a_hand_that_cannot_be_dealt_does_not_matter():
    def by_total(total):
        return {total: total < 17 for total in range(3, 22)}[total]  # one ace, so never a total of 2

    single = {"copies": 1, "cards": range(1, 13)}
    assert edge(by_total, "lab", set=single) == edge("stand-at-17", "lab", set=single)

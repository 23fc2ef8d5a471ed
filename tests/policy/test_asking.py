import pytest

import sim


def edge(strategy, rules, **more):
    return sim.solve(strategy, rules, **more).dealer_edge[0]


def test_a_failure_on_a_hand_that_cannot_be_dealt_does_not_matter():
    def by_total(total):
        return {total: total < 17 for total in range(3, 22)}[total]  # one ace, so never a total of 2

    single = {"copies": 1, "cards": range(1, 13)}
    assert edge(by_total, "lab", set=single) == pytest.approx(
        edge("stand-at-17", "lab", set=single), abs=1e-14
    )


def test_a_forbidden_move_is_refused_with_the_hand_and_the_mend():
    with pytest.raises(sim.InputError, match=r"total=11.*add a fallback.*double., .hit"):
        sim.solve(lambda total: "double" if total == 11 else total < 17, "casino")

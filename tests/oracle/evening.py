"""An evening, game by game, for a player who gets no credit."""

from collections import Counter
from fractions import Fraction
from functools import cache

from .deck import Deck, Shoe
from .play import Game, chances
from .rules import Rules


class FreeMovesOnly(Rules):
    def moves(self, hand, hands):
        return [move for move in super().moves(hand, hands) if move not in ("double", "split")]


class GameWithMoney(Game):
    """The player has `spare` opening bets besides the one on the table."""

    def __init__(self, keys, deck, player_policy, dealer_policy, insure_from, spare):
        can_insure = spare >= Fraction(1, 2)
        super().__init__(Rules(keys), deck, player_policy, dealer_policy, insure_from if can_insure else None)
        self.spare, self.broke = spare, Game(FreeMovesOnly(keys), deck, player_policy, dealer_policy)

    def offer_insurance(self, hand, table, shoe):
        is_offered = self.rules.insurance and self.rules.is_ace(table.upcard)
        insures = (
            is_offered and self.insure_from is not None and self.deck.true_count(shoe) >= self.insure_from
        )
        return super().offer_insurance(hand, table._replace(spare=self.spare - Fraction(insures, 2)), shoe)

    def player_turn(self, hand, table, shoe):
        return (super() if table.spare >= 1 else self.broke).player_turn(hand, table, shoe)

    def carry_out(self, move, hand, table, shoe):
        paid = table._replace(spare=table.spare - (move in ("double", "split")))
        return super().carry_out(move, hand, paid, shoe)


def final_bankrolls(keys, policies, bet, bankroll, hands, penetration=0, tags=None, insure_from=None):
    """The chance of each. `bet` is a function of the true count."""
    rules = Rules(keys)
    deck = Deck(rules, is_shoe=bool(penetration), tags=tags)
    game_with = cache(lambda spare: GameWithMoney(keys, deck, *policies, insure_from, spare))

    @cache
    def one_game(shoe, half_bets_to_spare):
        results = Counter()
        for (_, _, net, left), chance in chances(game_with(Fraction(half_bets_to_spare, 2)).deal(shoe)):
            goes_on = left and not left.ran_dry and len(left.gone) < round(penetration * deck.size)
            results[Fraction(net, rules.bet), left if goes_on else Shoe()] += float(chance)
        return results

    @cache
    def finals(money, shoe, hands):
        if money < 1 or not hands:
            return {money: 1}
        stake, ends = min(bet(deck.true_count(shoe)), Fraction(int(100 * money), 100)), Counter()
        spare = min(2 * (money - stake) // stake, 4 * rules.split_hands) if stake else 4 * rules.split_hands
        for (payoff, left), chance in one_game(shoe, spare).items():
            for final, more in finals(money + stake * payoff, left, hands - 1).items():
                ends[final] += chance * more
        return ends

    return finals(Fraction(bankroll), Shoe(), hands)

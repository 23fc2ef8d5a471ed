"""Both assignments as students write them, with each habit and fault behind a switch.

They share nothing with sim. A game is a generator that yields whenever it reads a line, so that tests can
play it in their own process. As a script it plays at a terminal: `python students.py lab skips_draw`.
"""

import random
import sys


def exercise(say, rng, *on):
    def card():
        low, high = (
            (1, 11) if "from_1" in on else (2, 12) if "to_12" in on else (2, 10 if "to_10" in on else 11)
        )
        return round(rng.uniform(low, high)) if "rounds" in on else rng.randint(low, high)

    def cards(hand):
        words = [str(each) for each in (sorted(hand) if "sorts" in on else hand)]
        for style, between in ("commas", ", "), ("spaces", " "), ("ands", " and "):
            if style in on:
                return between.join(words)
        if "brackets" in on:
            return str(hand)
        return (
            ", ".join(words[:-1]) + (", and " if words[2:] and "no_comma" not in on else " and ") + words[-1]
        )

    def show(label, hand):
        label = label.removesuffix(":") if "no_colon" in on else label
        total = f" (total: {sum(hand)})" if "totals" in on else ""
        for _ in range(2 if "hand_twice" in on else 1):
            say(f"{label} " * (2 if "label_twice" in on else 1) + cards(hand) + total)

    def announce(line):
        own = {"You win!": "Congrats, you won!", "Dealer wins!": "Sorry, you lose.", "Tie!": "It's a draw."}
        line = own.get(line, line) if "own_words" in on else line
        line = "Gleichstand!" if "odd_tie" in on and line == "Tie!" else line
        line = f"\x1b[1;31m{line}\x1b[0m\a" if "colours" in on else line
        say(line.replace("!", ".") if "full_stops" in on else line)

    def dealer_hits():
        total = sum(dealer)
        chances = {
            "coin": 0.5,
            "one_flip": 0.5 * (len(dealer) == 2),
            "bent_coin": 0.7,
            "some_totals": 1 if total < 12 else 0.5 * (total < 17),
            "match": total < sum(player),
            "careful": total < min(17, sum(player)),
            "to_15": total < 15,
        }
        return rng.random() < next((chances[each] for each in on if each in chances), total < 17)

    say("Welcome to Balckjack" if "misspells" in on else "Welcome to Blackjack!")
    if "chats" in on:
        say("=====\nIf you go over 21, you lose. Type hit or stand.\nWhat is your name?")
        yield
    player, dealer, spare = [card(), card()], [card(), card()], card()
    show("Your cards are:", player)
    if "shows_dealer" in on:
        show("The dealer's cards are:", dealer)
    has_bust = sum(player) > 21 and "ignores_22" not in on
    if has_bust and "22_wins_first" in on:
        announce("You win!")
    while not has_bust or "asks_after_bust" in on:
        if sum(player) == 21 and "21_wins" in on:
            return announce("You win!")
        if sum(player) == 21 and "21_stands" in on:
            break
        question = "Another card? (y/n)" if "yes_no" in on else "Would you like to hit or stand?"
        say(question, end=" " if "runs_on" in on else "\n")
        answer = yield
        if answer in (
            ["stand"] if "only_stand" in on else ["n"] if "yes_no" in on else ["stand", "stop", "pass"]
        ):
            break
        if answer == ("y" if "yes_no" in on else "hit"):
            player.append(spare if "reuses_card" in on else card())
            has_bust = sum(player) > (20 if "21_busts" in on else 21)
            if "names_card" in on:
                say(f"You drew a {player[-1]}.")
            elif "blind" not in on and not (has_bust and "hides_bust_card" in on):
                show("Your cards are:", player)
    if has_bust and "plays_on" not in on:
        if "blind" in on:
            show("Your cards are:", player)
        announce("You have bust!")
        return announce("Dealer wins!")

    while (sum(dealer) <= 21 or "hits_when_bust" in on) and dealer_hits():
        say("The dealer hits.")
        dealer.append(card())
    say("The dealer stands.")
    show("Your cards are:", player)
    if "hides_dealer" not in on:
        show("The dealer's cards are:", dealer)
    if has_bust:
        announce("You have bust!")
        return announce("Dealer wins!")
    if sum(dealer) > 21 and (dealer[2:] or "ignores_dealers_22" not in on):
        announce("The dealer has bust!")
        announce("You win!")
        if "two_results" not in on:
            return None
    if sum(player) != sum(dealer):
        announce("You win!" if sum(player) > sum(dealer) else "Dealer wins!")
    elif "crashes_on_tie" in on:
        say(
            'Exception in thread "main" java.lang.NullPointerException\n\tat Blackjack.main(Blackjack.java:7)'
        )
    elif "silent_tie" not in on:
        to_dealer = "ties_to_dealer" in on or ("mixed_ties" in on and len(dealer) == 2)
        announce("Dealer wins!" if to_dealer else "You win!" if "ties_to_player" in on else "Tie!")
    if "chats" in on:
        say("That was fun.\nPlay again? (y/n)")
        yield
    if "loops" in on:
        yield from exercise(say, rng, *on)
    return None


def lab(say, rng, *on):
    deck = [value for value in range(1, 10) for _ in range(3 if "three_each" in on else 4)]

    def card():
        if "goes_back" in on:
            return rng.choice(deck)
        if "any_value" in on:
            value = rng.randint(1, 9)
            deck.remove(value) if value in deck else None
            return value
        at = rng.randrange("never_first" in on, len(deck) - ("never_last" in on))
        value = deck[at]
        del deck[at - ("removes_neighbour" in on)]
        return value

    def digits(cards):
        return ("" if "spaces" not in on else " ").join(map(str, cards))

    def show(whose, hand):
        total = f" ({sum(hand)})" if "totals" in on else ""
        say(f"{whose}\u2019s hand{total}: " if "curly" in on else f"{whose}'s hand{total}:", end="")
        say(f" {digits(hand)}" if "same_line" in on else f"\n{digits(hand)}")
        if "bare_totals" in on:
            say(str(sum(hand)))

    def end(result):
        say(result)
        if "no_closing" not in on:
            say(
                digits(deck)
                if "bare_deck" in on
                else f"Ending the game with the following deck:\n{digits(deck)}"
            )

    say(f"Starting the game with the following deck:\n{digits(deck)}\nDealer is now dealing cards...")
    player, dealer = [card(), card()], [card(), card()]
    show("Player", player)
    say(f"Dealer's hand:\n{dealer[0]}{dealer[1] if 'shows_hole' in on else '?'}")
    to_beat, hit = sum(player), "2" if "swaps_menu" in on else "1"
    while True:
        say("Please enter your choice:\n" + ("1) Hit\n2) Stand" if hit == "1" else "1) Stand\n2) Hit"))
        if "own_prompt" in on:
            say("your choice:", end=" ")
        if (yield) != hit:
            break
        player.append(card())
        say("Hit! Dealer is giving the player a card...")
        show("Player", player)
        if sum(player) == 21 and "21_goes_on" not in on:
            return end("Player scored 21. Player wins!")
        if sum(player) > 21:
            if "asks_after_bust" not in on:
                return end("Player scored over 21. Player lost!")
            say("Player scored over 21. Player lost!")
    to_beat = to_beat if "stale" in on else sum(player)
    say(f"Stand! Player's turn is now over. Player's hand sums to {sum(player) + ('bad_sum' in on)}.")
    say("Dealer is drawing cards...")
    must_draw = "skips_draw" not in on
    while must_draw or (sum(dealer) < 21 and sum(dealer) + ("stops_level" in on) <= to_beat):
        must_draw = False
        dealer.append(card())
        say(digits(dealer)) if "no_label" in on else show("Dealer", dealer)
        if "repeats_drawing" in on:
            say("Dealer is drawing cards...")
    if "shows_at_end" in on:
        show("Dealer", dealer)
    if sum(dealer) > 21:
        return end("Dealer scored over 21. Dealer lost!")
    if sum(dealer) == 21:
        if "two_results" not in on:
            return end("Dealer scored 21. Dealer wins!")
        say("Dealer scored 21. Dealer wins!")
    return end("Dealer scored more than player. Dealer wins!")


def main(name, *on):
    game = {"lab": lab, "exercise": exercise}[name](print, random.Random(), *on)
    try:
        next(game)
        while True:
            game.send(input())
    except StopIteration:
        pass


if __name__ == "__main__":
    main(*sys.argv[1:])

package edu.nyu.cs;

import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** The exercise, with a new Scanner for each question. The tests make faults by editing it. */
public class Blackjack {
    public static void main(String[] args) {
        List<Integer> player = new ArrayList<>(List.of(Cards.draw(), Cards.draw()));
        List<Integer> dealer = new ArrayList<>(List.of(Cards.draw(), Cards.draw()));
        System.out.println("Welcome to Blackjack!");
        System.out.println("Your cards are: " + player);
        while (Cards.sum(player) <= 21) {
            System.out.print("Would you like to hit or stand? ");
            if (!new Scanner(System.in).nextLine().equals("hit")) break;
            player.add(Cards.draw());
            System.out.println("Your cards are: " + player);
        }
        if (Cards.sum(player) > 21) {
            System.out.println("You have bust!\nDealer wins!");
            return;
        }
        while (Cards.sum(dealer) < 17) {
            System.out.println("The dealer hits.");
            dealer.add(Cards.draw());
        }
        System.out.println("The dealer stands.\nThe dealer’s cards are: " + dealer);
        int lead = Cards.sum(player) - Cards.sum(dealer);
        if (Cards.sum(dealer) > 21) System.out.println("The dealer has bust!\nYou win!");
        else System.out.println(lead > 0 ? "You win!" : lead < 0 ? "Dealer wins!" : "Tie!");
    }
}

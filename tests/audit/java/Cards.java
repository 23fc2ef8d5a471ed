package edu.nyu.cs;

import java.util.List;

class Cards {
    static int draw() {
        return 2 + (int) (Math.random() * 10);
    }

    static int sum(List<Integer> cards) {
        int sum = 0;
        for (int card : cards) sum += card;
        return sum;
    }
}

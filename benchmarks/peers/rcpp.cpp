// The plain loop in Rcpp: sample() both decks, then play the turns.
#include <Rcpp.h>

using Rcpp::IntegerVector;

// [[Rcpp::export]]
int play_rcpp(const IntegerVector &player, const IntegerVector &dealer, int target,
              bool dealer_wins_ties) {
    const IntegerVector mine = Rcpp::sample(player, player.size());
    const IntegerVector his = Rcpp::sample(dealer, dealer.size());
    const int turns = std::min(mine.size(), his.size());
    int won = 0, lost = 0;
    for (int turn = 1; turn <= turns; turn++) {
        if (mine[turn - 1] > his[turn - 1]) {
            if (++won == target) return turn;
        } else if (mine[turn - 1] < his[turn - 1] || dealer_wins_ties) {
            if (++lost == target) return -turn;
        }
    }
    return 0;
}

// [[Rcpp::export]]
IntegerVector count_games_rcpp(int games, const IntegerVector &player, const IntegerVector &dealer,
                               int target, bool dealer_wins_ties) {
    const int turns = std::min(player.size(), dealer.size());
    IntegerVector counts(2 * turns + 1);
    for (int game = 0; game < games; game++) {
        counts[turns + play_rcpp(player, dealer, target, dealer_wins_ties)]++;
    }
    return counts;
}
